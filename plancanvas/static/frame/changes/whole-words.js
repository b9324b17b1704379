/** Widens edits in Chinese and Japanese text, which the daemon compares by character, to whole words. */

/** @import { ShownEdit } from "../../common/wire.js" */

import { restOfWords } from "../../common/unspaced.js";

/**
 * @param {ShownEdit[]} edits The edits of one change, in order.
 * @param {string[]} lines
 */
export function widenToWords(edits, lines) {
  /** @type {ShownEdit[]} */
  const widened = [];
  for (const [index, edit] of edits.entries()) {
    const [line, start, last, end] = edit.span;
    const text = lines[line - 1] ?? "";
    if (line !== last || edit.markup || edit.isOwnCell || !/[\u3040-\u9fff]/.test(text)) {
      widened.push(edit);
      continue;
    }
    const [chars, previous, next] = [[...text], widened.at(-1)?.span, edits[index + 1]?.span];
    /** @type {(from: number, to?: number) => string} */
    const cut = (from, to) => chars.slice(from, to).join("");
    const before = cut(previous?.[2] === line ? previous[3] : 0, start);
    const after = cut(end, next?.[0] === line ? next[1] : undefined);
    const [head, tail] = restOfWords(before, edit.deleted, cut(start, end), after);
    widened.push({
      ...edit,
      span: [line, start - [...head].length, line, end + [...tail].length],
      deleted: head + edit.deleted + tail,
    });
  }
  return widened;
}
