/** The title, task progress and End review. */

import { byId, element, fill, setText } from "../../common/dom.js";
import { browserStorage, INBOX_SECRET } from "../../common/storage.js";
import { t } from "../../common/text.js";
import { isReadOnly } from "../model/permissions.js";
import { sendAll } from "../sending.js";
import { state, watch } from "../store.js";

function drawProgress() {
  const progress = byId("progress");
  const [bar, words] = /** @type {[HTMLProgressElement, Element]} */ ([...progress.children]);
  const tasks = state.plan?.tasks.filter((task) => task !== "dropped") ?? [];
  const count = tasks.length;
  const done = tasks.filter((task) => task === "done").length;
  progress.hidden = !count;
  bar.max = count || 1;
  bar.value = done;
  const noun = element("span", { class: "noun" }, t("header.tasksNoun", { count }));
  fill(words, t("header.tasksDone", { done, count }), noun);
}

export function startHeader() {
  const end = /** @type {HTMLButtonElement} */ (byId("end"));
  end.addEventListener("click", () => sendAll({ endSession: true }));
  const inbox = browserStorage.read(INBOX_SECRET);
  byId("home").setAttribute("href", inbox ? `/#token=${inbox}` : "/");

  watch(["plan"], drawProgress);
  watch(["review", "plan", "connection", "outbox"], () => {
    const { review, plan } = state;
    end.disabled = !review || isReadOnly(state);
    if (!review) return;
    setText(byId("title"), plan?.title ?? review.name);
    setText(byId("file"), `${review.project} / ${review.name}`);
    byId("file").title = review.file;
  });
}
