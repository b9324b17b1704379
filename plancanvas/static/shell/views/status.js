/** Draws the status line with the current task, and the handle that unfolds the conversation on a narrow screen. */

import { byId, element, fill, setText } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { presenceLine } from "../model/presence.js";
import { state, update, watch } from "../store.js";
import { startConditions } from "./conditions.js";
import { startEarly } from "./early.js";
import { icon } from "./icon.js";
import { createPauseButton } from "./pause.js";

const COPIED_MS = 2000;

function drawToggle() {
  const said = [...state.messages.values()].filter((message) => message.fromAgent).length;
  if (state.isRailExpanded) update({ agentMessagesSeen: said });
  const count = said - state.agentMessagesSeen;
  const badge = count > 0 && element("span", { class: "badge" }, t("rail.unread", { count }));
  byId("toggle-rail").ariaExpanded = String(state.isRailExpanded);
  fill(byId("toggle-rail"), t("rail.chat"), badge, icon("up"));
}

export function startStatus() {
  const copy = byId("copy-prompt");
  copy.addEventListener("click", async () => {
    const command = `plancanvas await ${state.review?.quotedFile ?? "FILE"}`;
    await navigator.clipboard.writeText(t("status.prompt", { command }));
    setText(copy, t("status.copied"));
    setTimeout(() => setText(copy, t("status.copyPrompt")), COPIED_MS);
  });
  byId("toggle-rail").addEventListener("click", () => update({ isRailExpanded: !state.isRailExpanded }));

  const currentTask = element("p", { id: "current-task", dir: "auto", hidden: true });
  const hearing = element("p", { id: "hearing", hidden: true });
  byId("advice").before(currentTask, hearing);
  copy.after(createPauseButton());
  startEarly();
  startConditions();

  watch(() => {
    const { tone, line, task = "", note = "", advice = "" } = presenceLine(state);
    byId("status").dataset.tone = tone;
    setText(byId("presence"), line);
    setText(currentTask, task);
    currentTask.title = task;
    currentTask.hidden = !task;
    setText(hearing, note);
    hearing.hidden = !note;
    setText(byId("advice"), advice);
    copy.hidden = byId("advice").hidden = !advice;
  });
  watch(drawToggle);
}
