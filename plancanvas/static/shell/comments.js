/** What the person does to a comment, from the click on the plan until it is sent. */

/** @import { Structure } from "../common/types.js" */
/** @import { Comment } from "./model/state.js" */

import { t } from "../common/text.js";
import { blockEdit, merged, spanOfLines } from "./model/block-edits.js";
import {
  draftAtSamePlace,
  editedComment,
  hasTypedSource,
  isSent,
  localComments,
  noteOf,
  saysSomething,
} from "./model/comments.js";
import { placementOf } from "./model/threads.js";
import { save } from "./saved.js";
import { state, update } from "./store.js";

/**
 * Opens the box on a new comment, or on the draft that was left at that very place.
 * @param {Comment} fresh
 * @param {Structure} [structure]
 */
export function startComment(fresh, structure) {
  closeBox();
  const left = draftAtSamePlace(state, fresh);
  if (!left) save("comments", fresh.uid, fresh);
  const { uid } = left ?? fresh;
  update({ editing: uid, activeThread: null, structure: structure && !left ? { ...structure, uid } : null });
}

/** @param {string} uid */
export function reopenComment(uid) {
  if (uid === state.editing) return;
  closeBox();
  const comment = state.comments.get(uid);
  update({ editing: uid, beforeEditing: comment?.queued ? comment : null });
}

/** Puts the edit in the box on the text as it is now. What was typed stays, and undoes none of that. */
export function redoOnNewText() {
  const [comment, { plan }] = [editedComment(state), state];
  const [first, , last] = (comment && placementOf(state, comment)?.span) ?? [];
  if (!comment || !plan || !first || !last) return;
  const fresh = blockEdit(plan.lines, spanOfLines(plan.lines, [first, last]));
  const typed = comment.block?.span[1] === 0 && hasTypedSource(comment) ? comment.block : null;
  const both = typed && merged(typed.old, fresh.old, typed.text);
  const block = { ...fresh, text: both ?? fresh.text };
  // Words that have no place in the new source go into the note.
  const idle = { ...comment, mode: /** @type {const} */ ("delete"), old: comment.old ?? comment.replacement };
  const text = noteOf({ ...idle, block: both !== null ? undefined : comment.block });
  const anchor = { ...comment.anchor, span: fresh.span, textRange: undefined };
  const onText = { sha256: plan.sha256, revision: plan.revision, anchor, old: null, replacement: "" };
  editComment(comment.uid, { ...onText, mode: "edit", block, text });
}

/** The queued comment in the box goes back to what it was. */
export function cancelEditing() {
  const [before, now] = [state.beforeEditing, editedComment(state)];
  update({ editing: null, beforeEditing: null });
  if (!before || !now || JSON.stringify(before) === JSON.stringify(now)) return;
  save("comments", before.uid, before);
  offerUndo(t("comment.cancelled"), now);
}

/**
 * One Undo brings back all that has gone while its notice stood.
 * @param {string} text
 * @param {Comment} comment
 */
function offerUndo(text, comment) {
  const comments = [...(state.notice?.restores ?? []), comment];
  const undo = () => {
    for (const each of comments) if (!isSent(state, each)) save("comments", each.uid, each);
  };
  const words = comments.length > 1 ? t("comment.severalGone", { count: comments.length }) : text;
  update({ notice: { text: words, tone: "info", action: [t("comment.undo"), undo], restores: comments } });
}

/**
 * @param {string} uid
 * @param {Partial<Comment>} patch
 */
export function editComment(uid, patch) {
  const comment = state.comments.get(uid);
  if (comment) save("comments", uid, { ...comment, ...patch });
}

/** What was written stays, as a draft. */
export function closeBox() {
  const [comment, before] = [editedComment(state), state.beforeEditing];
  if (comment && !saysSomething(comment)) {
    save("comments", comment.uid, null);
    if (before?.uid === comment.uid) offerUndo(t("comment.removed"), before);
  }
  update({ editing: null, beforeEditing: null });
}

/** Puts the comment in the box into the queue. */
export function addComment() {
  const comment = editedComment(state);
  if (comment && saysSomething(comment)) editComment(comment.uid, { queued: true });
  closeBox();
}

/** @param {Comment} comment */
export function removeComment(comment) {
  save("comments", comment.uid, null);
  if (state.editing === comment.uid) update({ editing: null });
  if (saysSomething(comment)) offerUndo(t("comment.removed"), comment);
}

/** A tab that was closed with an empty box open leaves that comment behind. */
export function dropEmptyComments() {
  const isOld = (/** @type {Comment} */ comment) => Date.now() - comment.at > 24 * 3600 * 1000;
  for (const comment of localComments(state)) {
    if (!saysSomething(comment) && isOld(comment)) save("comments", comment.uid, null);
  }
}
