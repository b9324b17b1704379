/** The part of the comment box that changes the plan: other words, a deletion, or a block's source. */

/** @import { BlockAction } from "../model/block-edits.js" */
/** @import { Comment } from "../model/state.js" */

import { button, element } from "../../common/dom.js";
import { isComposing } from "../../common/keys.js";
import { t } from "../../common/text.js";
import { addComment, editComment, removeComment, startComment } from "../comments.js";
import { actionsFor, afterAction, isChosen, isTick } from "../model/block-edits.js";
import {
  editedComment,
  hasTypedReplacement,
  hasTypedSource,
  localComments,
  suggestingMode,
} from "../model/comments.js";
import { flush, state } from "../store.js";
import { submitOnEnter } from "./composer.js";
import { growWithText } from "./growing.js";
import { icon } from "./icon.js";

/** @type {[Comment["mode"], string][]} */
const MODES = [
  ["comment", t("comment.name")],
  ["replace", t("comment.suggest")],
  ["delete", t("comment.delete")],
  ["edit", t("edit.name")],
];
/** @type {[BlockAction, string, string?][]} */
const ACTIONS = [
  ["strike", t("edit.strike")],
  ["add", t("edit.add")],
  ["tick", t("edit.tick")],
  ["untick", t("edit.untick")],
  ["up", t("edit.up"), "previous"],
  ["down", t("edit.down"), "next"],
];

/** @param {(comment: Comment) => Partial<Comment>} patchFor */
function change(patchFor) {
  const comment = editedComment(state);
  if (comment) editComment(comment.uid, patchFor(comment));
}

/**
 * Returns the structure around the comment's block, or null. The structure is known only for the text that was pointed
 * at. A block action starts from that text, so none is offered once source has been typed.
 * @param {Comment} comment
 */
function structureFor(comment) {
  const { structure, plan } = state;
  const applies = structure?.uid === comment.uid && plan?.sha256 === comment.sha256 && !comment.anchor.textRange;
  return applies && !hasTypedSource(comment) ? { structure, lines: plan.lines } : null;
}

/**
 * Returns another unsent comment that ticks or unticks the same task, if there is one.
 * @param {Comment} comment
 */
function earlierTick(comment) {
  const structure = structureFor(comment)?.structure;
  const line = structure?.peers[structure.index]?.[0];
  return localComments(state)
    .filter((each) => each.uid !== comment.uid && each.sha256 === comment.sha256 && !hasTypedSource(each))
    .find(({ mode, block }) => mode === "edit" && isTick(block?.action) && block?.span[0] === line);
}

/**
 * A comment holds one edit, so the tick in the box is queued, and a new comment on its task takes the next edit.
 * @param {Comment} comment
 */
function continueAfterTick(comment) {
  const structure = structureFor(comment)?.structure;
  addComment();
  const blank = { uid: crypto.randomUUID(), at: Date.now(), text: "", attachments: [], queued: false };
  startComment({ ...comment, ...blank, mode: "comment", block: restored(comment) }, structure);
}

/**
 * @param {object} box
 * @param {(event: KeyboardEvent) => void} box.submitByKey
 * @param {HTMLTextAreaElement} box.note
 * @param {(area: HTMLElement) => void} box.takeImagesFrom
 */
export function createSuggesting({ submitByKey, note, takeImagesFrom }) {
  const field = { class: "replacement", rows: 1, dir: "auto" };
  const replacement = element("textarea", { ...field, "aria-label": t("comment.replacement") });
  const source = element("textarea", { ...field, class: "replacement source", "aria-label": t("edit.source") });
  const [showReplacement, showSource] = [growWithText(replacement), growWithText(source)];
  source.spellcheck = false;
  const modes = MODES.map(([mode, name]) => ({ mode, control: button(name, () => choose(mode), { class: "quiet" }) }));
  const actions = ACTIONS.map(([action, name, picture]) => {
    const attributes = { class: "quiet", "aria-label": picture && name, title: picture && name };
    return { action, control: button(picture ? icon(picture) : name, () => act(action), attributes) };
  });
  const row = element("div", { class: "modes" }, ...[...modes, ...actions].map(({ control }) => control));

  function focus() {
    const fields = { replace: replacement, edit: source, comment: note, delete: note };
    const wanted = fields[editedComment(state)?.mode ?? "comment"];
    (wanted.hidden ? note : wanted).focus({ preventScroll: true });
  }

  /** @param {Comment["mode"]} mode */
  function choose(mode) {
    change((comment) => afterChoosing(comment, mode));
    flush();
    if (mode === "comment") note.focus({ preventScroll: true });
    else focus();
    if (mode === "replace") replacement.select();
  }

  /** @param {BlockAction} action */
  function act(action) {
    const current = editedComment(state);
    const isMove = action === "up" || action === "down";
    const takenBack = current && isTick(action) && earlierTick(current);
    if (takenBack) return removeComment(takenBack);
    if (isMove && current?.mode === "edit" && isTick(current.block?.action)) continueAfterTick(current);
    change((comment) => {
      const known = structureFor(comment);
      const isUndone = comment.mode === "edit" && comment.block?.action === action && !isMove;
      if (isUndone) return { mode: "comment", block: restored(comment) };
      const movedBy = comment.mode === "edit" ? comment.block?.movedBy : 0;
      return known ? { mode: "edit", block: afterAction(known.lines, known.structure, action, movedBy) } : {};
    });
    flush();
    const control = actions.find((each) => each.action === action)?.control;
    if (document.activeElement !== control || control.hidden || !["up", "down"].includes(action)) focus();
    if (action === "add") source.setSelectionRange(source.value.length, source.value.length);
    if (action === "add") source.scrollTop = source.scrollHeight;
  }

  replacement.addEventListener("input", () => change(() => ({ replacement: replacement.value })));
  source.addEventListener("input", () => change(({ block }) => ({ block: block && { ...block, text: source.value } })));
  submitOnEnter(replacement, submitByKey);
  // In source, Enter makes a new line, so submitting takes Ctrl or ⌘ too.
  for (const area of /** @type {HTMLElement[]} */ ([source, row])) {
    area.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || isComposing(event)) return;
      event.preventDefault();
      submitByKey(event);
    });
  }
  for (const area of [replacement, source]) takeImagesFrom(area);

  return {
    elements: [row, replacement, source],
    focus,
    /**
     * Draws the tabs, buttons and fields. What has been typed stays in sight, whichever tab is chosen.
     * @param {Comment} comment
     */
    draw(comment) {
      const { mode, old, block } = comment;
      const known = structureFor(comment);
      const movedBy = mode === "edit" ? block?.movedBy : 0;
      const possible = known ? actionsFor(known.structure, movedBy) : [];
      // A second action would replace the chosen one, so the others are hidden. Pressing the chosen one undoes it.
      const isTaken = mode === "edit" && isChosen(block);
      const pressed = isTaken && !movedBy && !hasTypedSource(comment) ? block?.action : undefined;
      const canMove = movedBy || isTick(pressed);
      const offered = isTaken ? possible.filter((action) => canMove && ["up", "down"].includes(action)) : possible;
      const wasTicked = Boolean(earlierTick(comment));
      for (const { action, control } of actions) {
        control.hidden = action !== pressed && !offered.includes(action);
        control.ariaPressed = action === pressed || (wasTicked && isTick(action)) ? "true" : null;
      }
      for (const { mode: tab, control } of modes) {
        control.ariaPressed = String(tab === mode);
        control.hidden = tab === "edit" ? !block : tab !== "comment" && old === null;
      }
      row.hidden = old === null && !block;
      const isMadeByButton = block && !block.isStub && block.text === block.made && (!block.made || block.movedBy);
      replacement.hidden = mode !== "replace" && !hasTypedReplacement(comment);
      source.hidden = !hasTypedSource(comment) && (mode !== "edit" || Boolean(isMadeByButton));
      replacement.classList.toggle("idle", suggestingMode(comment) !== "replace");
      source.classList.toggle("idle", suggestingMode(comment) !== "edit");
      showReplacement(comment.replacement);
      showSource(block?.text ?? "");
    },
  };
}

/**
 * Returns what pressing a tab changes in the comment. The Comment tab is also where the reason for an edit is written,
 * so it undoes no edit that a button has made.
 * @param {Comment} comment
 * @param {Comment["mode"]} mode The tab that was pressed.
 * @returns {Partial<Comment>}
 */
function afterChoosing(comment, mode) {
  const { block } = comment;
  const isByButton = comment.mode === "delete" || (comment.mode === "edit" && isChosen(block) && !block?.isStub);
  if (mode === "comment" && isByButton) return {};
  if (mode === "delete" && comment.mode === "delete") return { mode: "comment" };
  // A block that is struck or moved has no source left to edit.
  const hasNoSource = block && block.text === block.made && (!block.made || block.movedTo);
  return { mode, block: hasNoSource ? restored(comment) : block };
}

/**
 * Returns the comment's block as it was before any edit.
 * @param {Comment} comment
 */
function restored({ block }) {
  return block && { span: block.span, old: block.old, text: block.old, made: block.old };
}
