/** Draws the toolbar, which chooses what the frame shows and steps through the changes. */

/** @import { RunCommand } from "../commands.js" */
/** @import { Daemon } from "../daemon.js" */
/** @import { ReferenceActions } from "../references.js" */

import { button, byId, element, fill, setText } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { showsHtml } from "../model/documents.js";
import { isReadOnly } from "../model/permissions.js";
import { notFound } from "../model/references.js";
import { revisionChoices } from "../model/revision-names.js";
import { currentMarks, steppedIndex } from "../model/revisions.js";
import { memoize, state, update, watch } from "../store.js";
import { icon } from "./icon.js";
import { hasOutline } from "./outline.js";

/** @type {[typeof state.mode, string][]} */
const MODES = [
  ["plan", t("toolbar.page")],
  ["text", t("toolbar.text")],
  ["source", t("toolbar.source")],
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
  const drawOptions = memoize((/** @type {[number, string][]} */ options) =>
    fill(select, usual, ...options.map(([value, name]) => element("option", { value }, name))),
  );
  return {
    select,
    /** @param {string} usualName */
    draw(usualName) {
      setText(usual, usualName);
      const choices = revisionChoices(state, state[key], nameOf);
      drawOptions(choices);
      select.value = String(state[key] ?? "");
      select.hidden = !choices.length;
    },
  };
}

/**
 * @param {RunCommand} runCommand
 * @param {Daemon} daemon
 * @param {ReferenceActions} references
 */
export function startToolbar(runCommand, daemon, references) {
  /**
   * @param {Parameters<typeof button>[0]} content
   * @param {string} command
   * @param {string} [label]
   */
  function commandButton(content, command, label) {
    return button(content, () => runCommand(command), { class: "quiet", "aria-label": label });
  }

  const outline = button(icon("list"), () => (outline.ariaExpanded = String(outline.ariaExpanded !== "true")), {
    id: "toggle-outline",
    class: "quiet",
    "aria-label": t("outline.name"),
    "aria-expanded": "false",
  });
  const modes = MODES.map(([mode, name]) => ({
    mode,
    control: button(name, () => update({ mode }), { class: "quiet" }),
  }));
  const revision = revisionPicker(t("toolbar.revisionPicker"), "revision", (number) =>
    t("toolbar.revision", { number }),
  );
  const base = revisionPicker(t("toolbar.basePicker"), "base", (number) => t("toolbar.sinceRevision", { number }));
  const count = element("strong", { id: "change-count" });
  const words = commandButton(t("changes.showWords"), "words");
  const read = button(t("changes.markRead"), daemon.markRead, { class: "quiet" });
  const steps = element(
    "span",
    { class: "group" },
    commandButton(icon("previous"), "previous-change", t("changes.previous")),
    commandButton(icon("next"), "next-change", t("changes.next")),
    words,
    read,
  );
  const changes = element("span", { class: "group changes" }, count, base.select, steps);
  changes.hidden = true;
  const annotate = commandButton(element("span", {}, t("toolbar.annotate")), "annotate", t("toolbar.annotate"));
  annotate.prepend(icon("pen"));
  annotate.id = "annotate";
  const pickAnything = () => update({ picksAnything: !state.picksAnything, annotating: true });
  const anything = button(t("toolbar.pickAnything"), pickAnything, { id: "pick-anything", class: "quiet" });
  const missing = button("", references.showNextNotFound, { id: "not-found", class: "quiet" });
  fill(
    byId("toolbar"),
    outline,
    element("span", { class: "group" }, ...modes.map(({ control }) => control)),
    revision.select,
    changes,
    missing,
    anything,
    annotate,
  );

  watch(() => {
    const count = notFound(state).length;
    missing.hidden = !count;
    setText(missing, t("reference.notFound", { count }));
  });

  watch(() => {
    const { plan } = state;
    byId("toolbar").hidden = !plan;
    outline.hidden = !hasOutline();
    for (const { mode, control } of modes) {
      control.ariaPressed = String(mode === (state.mode === "text" && !showsHtml(state) ? "plan" : state.mode));
      control.hidden = mode === "text" && !showsHtml(state);
    }
    revision.draw(t("toolbar.latest"));
    annotate.ariaPressed = String(state.annotating && !isReadOnly(state));
    annotate.disabled = isReadOnly(state);
    anything.hidden = !showsHtml(state) || state.mode !== "plan" || isReadOnly(state);
    anything.ariaPressed = String(state.picksAnything);
    words.ariaPressed = String(state.words);
    const marks = currentMarks(state);
    if (!marks) return;
    const isCompared = marks.base !== marks.revision || marks.changes.length > 0;
    const usual = isCompared ? t("toolbar.sinceRead") : t("toolbar.compare");
    base.draw(state.review?.approval.amendment ? t("toolbar.sinceApproval") : usual);
    // An amendment's marks stay until it is accepted or taken back.
    read.hidden = marks.isAmendment;
    changes.hidden = base.select.hidden && !marks.changes.length;
    count.hidden = !isCompared;
    // An edit that changes only spacing has no marks, but still makes another file, which an approval would cover.
    const isSpacingOnly = marks.baseSha256 !== marks.sha256;
    const none = isSpacingOnly ? t("changes.noWords") : t("changes.none");
    const place = { number: steppedIndex(state) + 1, count: marks.changes.length };
    const some = place.number ? t("changes.position", place) : t("changes.count", place);
    setText(count, place.count ? some : none);
    count.dataset.widest = place.count ? t("changes.count", place) : "";
    changes.classList.toggle("some", marks.changes.length > 0);
    steps.hidden = !marks.changes.length;
    read.disabled = state.connection !== "open";
  });
}
