/** Reads and merges the drafts in the message box and in the boxes under threads and questions. */

/** @import { Draft, State } from "./state.js" */

/**
 * @param {State} state
 * @param {string} box
 * @returns {Draft}
 */
export function draftIn(state, box) {
  return state.drafts.get(box) ?? { uid: "", text: "", attachments: [] };
}

/** @param {Draft} draft */
export function hasContent({ text, attachments, choices }) {
  return Boolean(text.trim() || attachments.length || choices?.length);
}

/**
 * Puts `earlier` ahead of whatever has been written since.
 * @param {Pick<Draft, "text" | "attachments" | "choices">} earlier
 * @param {Draft} since
 */
export function joined(earlier, since) {
  return {
    text: [earlier.text, since.text].filter(Boolean).join("\n\n"),
    attachments: [...new Set([...earlier.attachments, ...since.attachments])],
    choices: since.choices ?? earlier.choices,
  };
}

/**
 * Returns the drafts whose box is gone, because a new review has started or another tab has answered the question.
 * @param {State} state
 */
export function strandedDrafts({ review, drafts, messages }) {
  if (!review) return [];
  /** @param {string} box */
  const hasBox = (box) =>
    messages.get(box)?.kind === "question" ? review.openQuestions.includes(box) : messages.has(box);
  return [...drafts].filter(([box]) => box !== "message" && !hasBox(box));
}
