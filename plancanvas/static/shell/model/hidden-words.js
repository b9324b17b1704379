/** Finds the changes that cannot be read in the new text alone, and so need Show words. */

/** @import { Mark, ShownEdit } from "../../common/wire.js" */
/** @import { State } from "./state.js" */

import { sourceText } from "../../common/words.js";
import { showsHtml } from "./documents.js";

// Chinese and Japanese have no spaces, so each of their characters counts as a word.
const WORD = /[\u3040-\u9fff]|(?:(?![\u3040-\u9fff])[\p{L}\p{N}])+/gu;
const TICKED_BOX = /\[x\]/gi;
const LINK_ADDRESS = /\bhref\s*=\s*(?:"[^"]*|'[^']*|[^\s>]*)/gi;

/** @param {string} text */
function countWords(text) {
  return text.match(WORD)?.length ?? 0;
}

/**
 * Returns whether an edit removes words. A new word stands for an old word that it replaces, but only one for one.
 * @param {ShownEdit} edit
 * @param {string[]} lines
 */
function takesWordsOut({ span, deleted }, lines) {
  if (!deleted.trim()) return false;
  const inserted = sourceText(lines, span);
  return !inserted.trim() || countWords(deleted) > countWords(inserted);
}

/**
 * Returns whether an edit changes markup that does not show. Emphasis and ticks show on the page, as do an HTML plan's
 * tags and styles. A link's address does not.
 * @param {ShownEdit} edit
 * @param {boolean} isHtml
 */
function changesHiddenMarkup({ markup }, isHtml) {
  if (!markup) return false;
  if (!isHtml) return markup.some((typed) => countWords(typed.replace(TICKED_BOX, "")) > 0);
  const [was, now] = markup.map((typed) => typed.match(LINK_ADDRESS)?.join());
  return was !== now;
}

/**
 * Returns whether the plan, as it is shown now, leaves out some of what changed.
 * @param {State} state
 * @param {Mark} change
 */
export function hasHiddenWords(state, change) {
  const isOwnPage = showsHtml(state) && state.mode === "plan";
  if (state.words && !isOwnPage) return false;
  if (change.kind === "removed") return true;
  const edits = state.mode === "source" ? change.edits : (change.shown ?? change.edits);
  const lines = state.plan?.lines ?? [];
  return edits.some((edit) => takesWordsOut(edit, lines) || changesHiddenMarkup(edit, showsHtml(state)));
}
