/** Comments, from the click on the plan until they are sent. */

/** @import { Anchor } from "../common/types.js" */
/** @import { Comment } from "./store.js" */

import { sourceText } from "../common/words.js";
import { hasContent, save } from "./saved.js";
import { state, update } from "./store.js";

/** @param {Comment} comment */
export function saysSomething(comment) {
  const isSuggestion = comment.mode === "delete" || (comment.mode === "replace" && comment.replacement !== comment.old);
  return isSuggestion || hasContent(comment);
}

/**
 * The browser's storage may have outlived the review that a comment was written in.
 * @param {Comment} comment
 */
export function isPlaceable(comment) {
  return Boolean(comment.anchor.span) && state.revisions.get(comment.revision)?.sha256 === comment.sha256;
}

export function localComments() {
  return [...state.comments.values()].sort((a, b) => a.at - b.at);
}

export function unsentComments() {
  return [...[...state.outbox.values()].flatMap((batch) => batch.comments), ...localComments()];
}

export function editedComment() {
  return state.comments.get(state.editing ?? "");
}

/**
 * @param {number} revision
 * @param {Anchor} anchor
 * @param {boolean} [exact] Whether its span is the very words that were selected.
 * @returns {Comment}
 */
export function newComment(revision, anchor, exact = false) {
  const old =
    exact && anchor.span && state.plan?.revision === revision ? sourceText(state.plan.lines, anchor.span) : null;
  return {
    uid: crypto.randomUUID(),
    at: Date.now(),
    revision,
    sha256: state.revisions.get(revision)?.sha256 ?? "",
    anchor,
    old,
    mode: "comment",
    replacement: old ?? "",
    text: "",
    attachments: [],
    queued: false,
  };
}

/**
 * Opens the box on a new comment, or on the draft that was left at that very place.
 * @param {Comment} fresh
 */
export function startComment(fresh) {
  closeBox();
  const place = (/** @type {Comment} */ { uid, anchor }) =>
    JSON.stringify([state.marks?.placements[uid]?.span ?? anchor.span ?? anchor.selector, anchor.node, anchor.tag]);
  const left = localComments().find((each) => !each.queued && saysSomething(each) && place(each) === place(fresh));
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
  const comment = editedComment();
  if (comment && !saysSomething(comment)) {
    const asReplacement = { ...comment, mode: /** @type {const} */ ("replace"), queued: false };
    save("comments", comment.uid, comment.old !== null && saysSomething(asReplacement) ? asReplacement : null);
  }
  update({ editing: null });
}

/** Puts the comment in the box into the queue. */
export function addComment() {
  const comment = editedComment();
  if (comment && saysSomething(comment)) editComment(comment.uid, { queued: true });
  closeBox();
}

/** @param {Comment} comment */
export function removeComment(comment) {
  save("comments", comment.uid, null);
  if (state.editing === comment.uid) update({ editing: null });
  if (!saysSomething(comment)) return;
  const undo = () => save("comments", comment.uid, comment);
  update({ notice: { text: "Removed.", tone: "info", action: ["Undo", undo] } });
}

/** A tab that was closed with an empty box open leaves that comment behind. */
export function dropEmptyComments() {
  const isOld = (/** @type {Comment} */ comment) => Date.now() - comment.at > 24 * 3600 * 1000;
  for (const comment of localComments()) {
    if (!saysSomething(comment) && isOld(comment)) save("comments", comment.uid, null);
  }
}
