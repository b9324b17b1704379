/** Handles the person's actions in the frame. No message of an untrusted frame can send anything or reach a verdict. */

/** @import { Anchor, FromFrame } from "../common/types.js" */
/** @import { Span } from "../common/wire.js" */
/** @import { RunCommand } from "./commands.js" */
/** @import { Frame } from "./frame.js" */
/** @import { CommentBox } from "./views/comment-box.js" */
/** @import { Timeline } from "./views/timeline.js" */

import { t } from "../common/text.js";
import { addComment, startComment } from "./comments.js";
import { checkedAnchor, checkedBox, shortText } from "./model/anchors.js";
import { isChosen } from "./model/block-edits.js";
import { editedComment, newComment, saysSomething } from "./model/comments.js";
import { ownLines } from "./model/documents.js";
import { isReadOnly } from "./model/permissions.js";
import { dispatch } from "./sending.js";
import { flush, state, update } from "./store.js";

const LATE_FOCUS_MS = 1000;

const isFrameFocused = () => document.activeElement?.localName === "iframe";

/**
 * Calls `takeFocus` now, and again if the frame takes the focus late. After a quick click the browser may focus the
 * frame only when the click's message has already arrived.
 * @param {() => void} takeFocus
 */
function afterClick(takeFocus) {
  const signal = AbortSignal.timeout(LATE_FOCUS_MS);
  if (!isFrameFocused()) addEventListener("blur", () => setTimeout(takeFocus), { once: true, signal });
  takeFocus();
}

/**
 * Returns a new comment on what the person pointed at.
 * @param {{sha256: string, anchor: Anchor, exact?: boolean}} pointedAt
 * @param {Span} [block]
 */
function commentOn({ sha256, anchor, exact }, block) {
  const checked = checkedAnchor(anchor, state.plan?.lines.length ?? 0);
  // A document's name is no part of its text, so no replacement can be suggested for it.
  const isText = checked.span && ownLines(state.plan, checked.span).first > 0;
  const editable = isText ? { exact, block: block ?? checked.span } : {};
  return newComment(state, sha256, { ...checked, file: state.shownDocument || undefined }, editable);
}

/** @param {{frame: Frame, commentBox: CommentBox, timeline: Timeline, runCommand: RunCommand}} parts */
export function startFrameEvents({ frame, commentBox, timeline, runCommand }) {
  /**
   * @param {Extract<FromFrame, {type: "picked"}>} picked
   * @param {boolean} isTrusted
   */
  function pick(picked, isTrusted) {
    if (isReadOnly(state) || !(isTrusted || state.annotating)) return;
    update({ picksAnything: false });
    // An edit that a button has made already shows in the plan, so a click on a block goes on to the next comment.
    if (isTrusted && editedComment(state)?.mode === "edit" && isChosen(editedComment(state)?.block)) addComment();
    const open = editedComment(state);
    // A stray click leaves a comment that is being written where it is.
    const isKept = open && !open.queued && saysSomething(open);
    if (!isKept) {
      const structure = isTrusted ? picked.structure : undefined;
      startComment(commentOn(picked, structure?.span), structure);
      update({ subject: checkedBox(picked.box) });
      flush();
    }
    // On a touch screen, moving the focus would take the selection's handles away.
    if (picked.touch) return;
    afterClick(() => {
      const isByPerson = isTrusted || isFrameFocused() || document.activeElement === document.body;
      if (isByPerson) commentBox.focus(Boolean(isKept));
    });
  }

  /** @param {string} id */
  function openPin(id) {
    if (state.comments.has(id)) commentBox.edit(id);
    else timeline.showThread(id, true);
  }

  frame.listen((message, isTrusted) => {
    if (message.type === "subject") update({ subject: checkedBox(message.box) });
    else if (message.type === "picked") pick(message, isTrusted);
    else if (message.type === "pin" && message.focus) afterClick(() => openPin(String(message.id)));
    else if (message.type === "pin" && !state.comments.has(message.id)) timeline.showThread(String(message.id), false);
    else if (message.type === "command" && (isTrusted || message.name !== "verdicts")) runCommand(message.name);
    else if (message.type === "broken-diagram" && isTrusted) {
      dispatch([{ ...commentOn(message), text: t("diagram.report", { error: shortText(message.error) }) }], []);
    }
  });
}
