/** Comments that are not sent yet. */

/** @import { Anchor } from "../../common/types.js" */
/** @import { Comment, State } from "./state.js" */

import { sourceText } from "../../common/words.js";
import { hasContent } from "./drafts.js";
import { numberOf } from "./revisions.js";

/** @param {Comment} comment */
export function saysSomething(comment) {
  const isSuggestion = comment.mode === "delete" || (comment.mode === "replace" && comment.replacement !== comment.old);
  return isSuggestion || hasContent(comment);
}

/** @param {Comment} comment */
export function suggestionOf({ mode, old, replacement }) {
  if (old === null || mode === "comment" || (mode === "replace" && replacement === old)) return undefined;
  return { old, new: mode === "delete" ? "" : replacement };
}

/**
 * The revision that a comment's span is in. The browser's storage may have outlived it.
 * @param {State} state
 * @param {Comment} comment
 */
export function placeableRevision(state, { anchor, sha256, revision }) {
  return anchor.span && numberOf(state.revisions, sha256, revision);
}

/** @param {State} state */
export function localComments(state) {
  return [...state.comments.values()].sort((a, b) => a.at - b.at);
}

/** @param {State} state */
export function unsentComments(state) {
  return [...[...state.outbox.values()].flatMap((batch) => batch.comments), ...localComments(state)];
}

/** @param {State} state */
export function editedComment(state) {
  return state.comments.get(state.editing ?? "");
}

/**
 * @param {State} state
 * @param {string} sha256 Of the text that was pointed at.
 * @param {Anchor} anchor
 * @param {boolean} [exact] Whether its span is the very words that were selected.
 * @returns {Comment}
 */
export function newComment({ plan, revisions }, sha256, anchor, exact = false) {
  const old = exact && anchor.span && plan?.sha256 === sha256 ? sourceText(plan.lines, anchor.span) : null;
  return {
    uid: crypto.randomUUID(),
    at: Date.now(),
    revision: numberOf(revisions, sha256, plan?.revision) ?? 0,
    sha256,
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
 * The draft that was left at the very place of a new comment.
 * @param {State} state
 * @param {Comment} fresh
 */
export function draftAtSamePlace(state, fresh) {
  const place = (/** @type {Comment} */ { uid, anchor }) =>
    JSON.stringify([state.marks?.placements[uid]?.span ?? anchor.span ?? anchor.selector, anchor.node, anchor.tag]);
  return localComments(state).find((each) => !each.queued && saysSomething(each) && place(each) === place(fresh));
}
