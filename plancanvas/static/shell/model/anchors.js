/** Checks what the frame says was pointed at. An HTML plan's script can say anything. */

/** @import { Anchor, Box } from "../../common/types.js" */
/** @import { Span } from "../../common/wire.js" */

const MAX_QUOTE_CHARS = 20_000;
const MAX_NAME_CHARS = 2000;

/** @param {unknown} value */
export function shortText(value, limit = MAX_NAME_CHARS) {
  return typeof value === "string" ? value.slice(0, limit).toWellFormed() : "";
}

/**
 * @param {unknown} span
 * @returns {span is Span}
 */
export function isSpan(span) {
  if (!Array.isArray(span) || span.length !== 4 || !span.every(Number.isSafeInteger)) return false;
  const [first, start, last, end] = span;
  return first >= 1 && start >= 0 && end >= 0 && (last - first || end - start) >= 0;
}

/**
 * Returns an anchor that the daemon will accept, since one bad anchor would make it refuse the whole batch.
 * @param {Partial<Anchor> | null | undefined} given
 * @param {number} lineCount
 * @returns {Anchor}
 */
export function checkedAnchor(given, lineCount) {
  const { span, selector, tag, snippet, textRange, cell, node } = given ?? {};
  return {
    span: isSpan(span) && span[2] <= lineCount ? [...span] : undefined,
    selector: shortText(selector) || "body",
    tag: shortText(tag),
    snippet: shortText(snippet),
    textRange: textRange ? { text: shortText(textRange.text, MAX_QUOTE_CHARS) } : undefined,
    cell: cell ? { row: shortText(cell.row), column: shortText(cell.column) } : undefined,
    node: node ? { id: shortText(node.id), label: shortText(node.label) } : undefined,
  };
}

/** @param {Box | null} box */
export function checkedBox(box) {
  return box ? { top: Number(box.top), bottom: Number(box.bottom), left: Number(box.left) } : null;
}
