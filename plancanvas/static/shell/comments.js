/** What the person does to a comment, from the click on the plan until it is sent. */

/** @import { Comment } from "./model/state.js" */

import { t } from "../common/text.js";
import { draftAtSamePlace, editedComment, localComments, saysSomething } from "./model/comments.js";
import { save } from "./saved.js";
import { state, update } from "./store.js";

/**
 * Opens the box on a new comment, or on the draft that was left at that very place.
 * @param {Comment} fresh
 */
export function startComment(fresh) {
  closeBox();
  const left = draftAtSamePlace(state, fresh);
  if (!left) save("comments", fresh.uid, fresh);
  update({ editing: (left ?? fresh).uid, activeThread: null });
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
  const comment = editedComment(state);
  if (comment && !saysSomething(comment)) {
    const asReplacement = { ...comment, mode: /** @type {const} */ ("replace"), queued: false };
    save("comments", comment.uid, comment.old !== null && saysSomething(asReplacement) ? asReplacement : null);
  }
  update({ editing: null });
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
  if (!saysSomething(comment)) return;
  const undo = () => save("comments", comment.uid, comment);
  update({ notice: { text: t("comment.removed"), tone: "info", action: [t("comment.undo"), undo] } });
}

/** A tab that was closed with an empty box open leaves that comment behind. */
export function dropEmptyComments() {
  const isOld = (/** @type {Comment} */ comment) => Date.now() - comment.at > 24 * 3600 * 1000;
  for (const comment of localComments(state)) {
    if (!saysSomething(comment) && isOld(comment)) save("comments", comment.uid, null);
  }
}
