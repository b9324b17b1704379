/** The title, task progress, End review and the settings. */

import { byId, element, fill, setText } from "../../common/dom.js";
import { KEYS } from "../../common/keys.js";
import { runCommand } from "../commands.js";
import { sendAll } from "../sending.js";
import { INBOX_SECRET } from "../session.js";
import { isReadOnly, state, update, watch } from "../store.js";

const THEME = "plancanvas:theme";
const CHORD = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";
const OTHER_KEYS = [
  ["Enter", "Add the comment, or send the message"],
  ["Shift Enter", "New line"],
  [`${CHORD} Enter`, "Add the comment and send all"],
  ["Esc", "Back to the plan. The text is kept"],
  [`${CHORD} I`, "Annotating on or off"],
  ["Alt click", "Comment on a link or control"],
];

function startSettings() {
  const theme = /** @type {HTMLSelectElement} */ (byId("theme"));
  const readTheme = () => update({ theme: localStorage.getItem(THEME) ?? "system" });
  readTheme();
  addEventListener("storage", readTheme);
  theme.addEventListener("change", () => {
    update({ theme: theme.value });
    localStorage.setItem(THEME, theme.value);
  });
  watch(["theme"], () => {
    theme.value = document.documentElement.dataset.theme = state.theme;
  });

  for (const [id, command] of Object.entries({ print: "print", "show-keys": "help" })) {
    byId(id).addEventListener("click", () => {
      byId("menu").hidePopover();
      runCommand(command);
    });
  }
  const rows = [...KEYS.map(([, key, meaning]) => [key, meaning]), ...OTHER_KEYS].flatMap(([keys = "", meaning]) => [
    element("dt", {}, ...keys.split(" ").map((key) => element("kbd", {}, key))),
    element("dd", {}, meaning),
  ]);
  fill(/** @type {Element} */ (byId("keys").querySelector("dl")), ...rows);
}

function drawProgress() {
  const progress = byId("progress");
  const [bar, words] = /** @type {[HTMLProgressElement, Element]} */ ([...progress.children]);
  const tasks = state.plan?.tasks.filter((task) => task !== "dropped") ?? [];
  progress.hidden = !tasks.length;
  bar.max = tasks.length || 1;
  bar.value = tasks.filter((task) => task === "done").length;
  fill(
    words,
    `${bar.value} of ${tasks.length}`,
    element("span", { class: "noun" }, tasks.length === 1 ? " task done" : " tasks done"),
  );
}

export function startHeader() {
  const end = /** @type {HTMLButtonElement} */ (byId("end"));
  end.addEventListener("click", () => sendAll({ endSession: true }));
  const inbox = localStorage.getItem(INBOX_SECRET);
  byId("home").setAttribute("href", inbox ? `/#token=${inbox}` : "/");
  startSettings();

  watch(["plan"], drawProgress);
  watch(["review", "plan", "connection", "outbox"], () => {
    const { review, plan } = state;
    end.disabled = !review || isReadOnly();
    if (!review) return;
    setText(byId("title"), plan?.title ?? review.name);
    setText(byId("file"), `${review.project} / ${review.name}`);
    byId("file").title = review.file;
  });
}
