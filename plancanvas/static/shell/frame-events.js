/** What the person did in the frame. Nothing that an untrusted frame says can send, or reach a verdict. */

/** @import { Anchor, Box, FromFrame } from "../common/types.js" */

import { runCommand } from "./commands.js";
import { editedComment, newComment, saysSomething, startComment } from "./comments.js";
import { dispatch } from "./sending.js";
import { flush, isReadOnly, state, update } from "./store.js";
import { editQueued, focusCommentBox } from "./views/comment-box.js";
import { showThread } from "./views/timeline.js";

const MAX_QUOTE_CHARS = 20_000;
const MAX_NAME_CHARS = 2000;
const LATE_FOCUS_MS = 1000;

const isFrameFocused = () => document.activeElement?.localName === "iframe";

/**
 * A click gives the frame the focus. After a quick one the browser may do that later than the click's message
 * arrives, which would take the focus from where we have just put it.
 * @param {() => void} takeFocus
 */
function afterClick(takeFocus) {
  const signal = AbortSignal.timeout(LATE_FOCUS_MS);
  if (!isFrameFocused()) addEventListener("blur", () => setTimeout(takeFocus), { once: true, signal });
  takeFocus();
}

/** @param {unknown} value */
function short(value, limit = MAX_NAME_CHARS) {
  return String(value ?? "")
    .slice(0, limit)
    .toWellFormed();
}

/**
 * One bad anchor would have the daemon refuse the whole batch.
 * @param {Anchor} given
 * @returns {Anchor}
 */
function checked({ span, selector, tag, snippet, textRange, cell, node }) {
  const [first = 0, start = -1, last = 0, end = -1] =
    Array.isArray(span) && span.every(Number.isSafeInteger) ? span : [];
  const runsForward = first >= 1 && start >= 0 && end >= 0 && (last - first || end - start) >= 0;
  return {
    span: runsForward && last <= (state.plan?.lines.length ?? 0) ? [first, start, last, end] : undefined,
    selector: short(selector) || "body",
    tag: short(tag),
    snippet: short(snippet),
    textRange: textRange && { text: short(textRange.text, MAX_QUOTE_CHARS) },
    cell: cell && { row: short(cell.row), column: short(cell.column) },
    node: node && { id: short(node.id), label: short(node.label) },
  };
}

/** @param {Box | null} box */
function boxOf(box) {
  return box && { top: Number(box.top), bottom: Number(box.bottom), left: Number(box.left) };
}

/**
 * @param {Extract<FromFrame, {type: "picked"}>} picked
 * @param {boolean} isTrusted
 */
function pick({ revision, anchor, box, exact, touch }, isTrusted) {
  const open = editedComment();
  // A stray click leaves a comment that is being written where it is.
  const isKept = open && !open.queued && saysSomething(open);
  if (!isKept) {
    startComment(newComment(revision, checked(anchor), exact));
    update({ subject: boxOf(box) });
    flush();
  }
  // On a touch screen the focus would take the selection's handles away.
  if (touch) return;
  afterClick(() => {
    const isByPerson = isTrusted || isFrameFocused() || document.activeElement === document.body;
    if (isByPerson) focusCommentBox(Boolean(isKept));
  });
}

/** @param {string} id */
function openPin(id) {
  if (state.comments.has(id)) editQueued(id);
  else showThread(id, true);
}

/**
 * @param {FromFrame} message
 * @param {boolean} isTrusted False for an HTML plan, whose scripts can forge these.
 */
export function receiveFromFrame(message, isTrusted) {
  if (message.type === "subject") update({ subject: boxOf(message.box) });
  else if (message.type === "picked" && !isReadOnly() && (isTrusted || state.annotating)) pick(message, isTrusted);
  else if (message.type === "pin" && message.focus) afterClick(() => openPin(String(message.id)));
  else if (message.type === "pin" && !state.comments.has(message.id)) showThread(String(message.id), false);
  else if (message.type === "command" && (isTrusted || message.name !== "verdicts")) runCommand(message.name);
  else if (message.type === "broken-diagram" && isTrusted) {
    const text = `This diagram cannot be drawn. Mermaid says:\n\n${short(message.error)}`;
    dispatch([{ ...newComment(message.revision, checked(message.anchor)), text }], []);
  }
}
