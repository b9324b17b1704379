/** Chooses what the frame shows, and steps through what changed. */

import { button, byId, element, fill, setText, whenChanged } from "../../common/dom.js";
import { counted, shortTime } from "../../common/words.js";
import { runCommand } from "../commands.js";
import { markRead } from "../daemon.js";
import { currentMarks, isReadOnly, state, update, watch } from "../store.js";
import { icon } from "./icon.js";

/** @type {[typeof state.mode, string][]} */
const MODES = [
  ["plan", "Page"],
  ["text", "Text"],
  ["source", "Source"],
];

/**
 * @param {string} label
 * @param {"revision" | "base"} key
 * @param {(number: number) => string} nameOf
 */
function revisionPicker(label, key, nameOf) {
  const select = element("select", { class: "quiet", "aria-label": label });
  select.addEventListener("change", () => update({ [key]: Number(select.value) || null }));
  const usual = element("option", { value: "" });
  const drawOptions = whenChanged((/** @type {number} */ _count) => {
    const options = [...state.revisions.values()].reverse().map(({ number, at }) => {
      return element("option", { value: number, title: shortTime(at) }, nameOf(number));
    });
    fill(select, usual, ...options);
  });
  return {
    select,
    /** @param {string} usualName */
    draw(usualName) {
      setText(usual, usualName);
      drawOptions(state.revisions.size);
      select.value = String(state[key] ?? "");
      select.hidden = state.revisions.size < 2;
    },
  };
}

/**
 * @param {Parameters<typeof button>[0]} content
 * @param {string} command
 * @param {string} [label]
 */
function commandButton(content, command, label) {
  return button(content, () => runCommand(command), { class: "quiet", "aria-label": label });
}

export function startToolbar() {
  const outline = button(icon("list"), () => (outline.ariaExpanded = String(outline.ariaExpanded !== "true")), {
    id: "toggle-outline",
    class: "quiet",
    "aria-label": "Outline",
    "aria-expanded": "false",
  });
  const modes = MODES.map(([mode, name]) => ({
    mode,
    control: button(name, () => update({ mode }), { class: "quiet" }),
  }));
  const revision = revisionPicker("Revision to show", "revision", (number) => `Revision ${number}`);
  const base = revisionPicker("Revision to compare with", "base", (number) => `since revision ${number}`);
  const count = element("strong", { id: "change-count" });
  const words = commandButton("Show words", "words");
  const read = button("Mark read", markRead, { class: "quiet" });
  const steps = element(
    "span",
    { class: "group" },
    commandButton(icon("previous"), "previous-change", "Previous change"),
    commandButton(icon("next"), "next-change", "Next change"),
    words,
    read,
  );
  const changes = element("span", { class: "group changes" }, count, base.select, steps);
  changes.hidden = true;
  const annotate = commandButton(element("span", {}, "Annotate"), "annotate", "Annotate");
  annotate.prepend(icon("pen"));
  annotate.id = "annotate";
  fill(
    byId("toolbar"),
    outline,
    element("span", { class: "group" }, ...modes.map(({ control }) => control)),
    revision.select,
    changes,
    annotate,
  );

  watch(
    ["review", "plan", "marks", "revisions", "mode", "revision", "base", "words", "annotating", "connection"],
    () => {
      const { review, plan } = state;
      byId("toolbar").hidden = !plan;
      outline.hidden = (plan?.outline.length ?? 0) < 2;
      for (const { mode, control } of modes) {
        control.ariaPressed = String(mode === state.mode);
        control.hidden = mode === "text" && review?.format !== "html";
      }
      revision.draw("Latest");
      annotate.ariaPressed = String(state.annotating && !isReadOnly());
      annotate.disabled = isReadOnly();
      words.ariaPressed = String(state.words);
      const marks = currentMarks();
      if (!marks) return;
      const isCompared = marks.base !== marks.revision;
      base.draw(isCompared ? "since last read" : "Compare with…");
      changes.hidden = base.select.hidden;
      count.hidden = !isCompared;
      // Such an edit still makes another file, which an approval would cover.
      const isSpacingOnly = state.revisions.get(marks.base)?.sha256 !== state.revisions.get(marks.revision)?.sha256;
      const none = isSpacingOnly ? "No words changed" : "No changes";
      setText(count, marks.changes.length ? counted(marks.changes.length, "change") : none);
      changes.classList.toggle("some", marks.changes.length > 0);
      steps.hidden = !marks.changes.length;
      read.disabled = state.connection !== "open";
    },
  );
}
