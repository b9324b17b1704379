/** Creates and reads the comments that the person has not sent yet. */

/** @import { Anchor } from "../../common/types.js" */
/** @import { Span } from "../../common/wire.js" */
/** @import { Comment, State } from "./state.js" */

import { t } from "../../common/text.js";
import { sourceText } from "../../common/words.js";
import { blockEdit, completedText, isChosen } from "./block-edits.js";
import { hasContent } from "./drafts.js";
import { numberOf } from "./revisions.js";

/** @param {Comment} comment */
export function saysSomething(comment) {
  return Boolean(suggestionOf(comment)) || hasContent(comment);
}

/** @param {Comment} comment */
export function hasTypedReplacement({ old, replacement }) {
  return old !== null && replacement !== old;
}

/** @param {Comment} comment */
export function hasTypedSource({ block }) {
  return block !== undefined && block.text !== block.made;
}

/**
 * Returns the comment box's mode whose edit counts: the chosen mode if it has an edit, or else one that was typed in.
 * @param {Comment} comment
 * @returns {Comment["mode"]}
 */
export function suggestingMode(comment) {
  const { mode, block, old } = comment;
  if (mode === "delete" && old !== null) return mode;
  if (mode === "edit" && block && (hasTypedSource(comment) || (!block.isStub && isChosen(block)))) return mode;
  if (hasTypedReplacement(comment)) return "replace";
  if (hasTypedSource(comment)) return "edit";
  return mode === "delete" ? "comment" : mode;
}

/**
 * @param {Comment} comment
 * @returns {{old: string, new: string, meant: "source" | "block" | "words", movedTo?: number} | undefined}
 */
export function suggestionOf(comment) {
  const mode = suggestingMode(comment);
  const { old, block, replacement, asWords } = comment;
  if (mode === "edit" && block) {
    if (block.movedTo) return { old: block.old, new: block.old, meant: "block", movedTo: block.movedTo };
    const isEdit = block.text !== block.old && !(block.isStub && block.text === block.made);
    return isEdit ? { old: block.old, new: completedText(block), meant: "block" } : undefined;
  }
  if (old === null || (mode !== "delete" && !hasTypedReplacement(comment))) return undefined;
  return { old, new: mode === "delete" ? "" : replacement, meant: asWords ? "words" : "source" };
}

/**
 * Returns a sentence that says how far the comment moves its block, or "" if it moves nothing.
 * @param {Comment} comment
 */
export function moveInWords(comment) {
  const by = (comment.mode === "edit" && !hasTypedSource(comment) && comment.block?.movedBy) || 0;
  if (!by) return "";
  return by > 0 ? t("edit.movedDown", { count: by }) : t("edit.movedUp", { count: -by });
}

/**
 * Returns the comment's text, followed by anything typed in a mode that does not count, so that no typing is lost.
 * @param {Comment} comment
 */
export function noteOf(comment) {
  const mode = suggestingMode(comment);
  const unusedTexts = [
    mode !== "replace" && hasTypedReplacement(comment) && comment.replacement,
    mode !== "edit" && hasTypedSource(comment) && comment.block?.text,
  ];
  const added = unusedTexts.flatMap((words) => (words ? t("suggestion.alsoTyped", { words }) : []));
  return [comment.text, ...added].filter(Boolean).join("\n\n");
}

/**
 * Returns the anchor to send. An edit of a block covers the whole block, whatever was pointed at.
 * @param {Comment} comment
 * @returns {Anchor}
 */
export function anchorOf(comment) {
  const { anchor, block } = comment;
  if (!block || suggestingMode(comment) !== "edit") return anchor;
  return { ...anchor, span: block.span, textRange: undefined, node: undefined };
}

/**
 * @param {State} state
 * @param {Comment} comment
 */
export function isSent({ messages, outbox }, { uid }) {
  return [...messages.values(), ...[...outbox.values()].flatMap((batch) => batch.comments)].some(
    (each) => each.uid === uid,
  );
}

/**
 * Returns the revision that a comment's span is in, if the daemon has it. The browser's storage may outlive a revision.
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
 * @param {string} sha256 The hash of the text that was pointed at.
 * @param {Anchor} anchor
 * @param {{exact?: boolean, block?: Span}} [editable] `exact` says that the anchor's span is exactly the selected
 *   words. `block` is the span of their block.
 * @returns {Comment}
 */
export function newComment({ plan, revisions }, sha256, anchor, { exact, block } = {}) {
  const lines = plan?.sha256 === sha256 ? plan.lines : null;
  const asWords = !plan?.source;
  const selected = exact && anchor.span && lines ? sourceText(lines, anchor.span) : null;
  const old = selected !== null && asWords ? (anchor.textRange?.text ?? null) : selected;
  return {
    uid: crypto.randomUUID(),
    at: Date.now(),
    revision: numberOf(revisions, sha256, plan?.revision) ?? 0,
    sha256,
    anchor,
    old,
    asWords,
    block: block && lines ? blockEdit(lines, block) : undefined,
    mode: "comment",
    replacement: old ?? "",
    text: "",
    attachments: [],
    queued: false,
  };
}

/**
 * Returns the draft, if any, that was left at exactly the place of a new comment.
 * @param {State} state
 * @param {Comment} fresh
 */
export function draftAtSamePlace(state, fresh) {
  const place = (/** @type {Comment} */ { uid, anchor }) =>
    JSON.stringify([state.marks?.placements[uid]?.span ?? anchor.span ?? anchor.selector, anchor.node, anchor.tag]);
  return localComments(state).find((each) => !each.queued && saysSomething(each) && place(each) === place(fresh));
}
