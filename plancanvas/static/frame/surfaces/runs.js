/**
 * Maps between the page's text and the source's lines and columns.
 *
 * A run is an element whose text comes from one stretch of one source line. Its `data-p` is `line:column`. If the
 * source has another length than the text, as with an entity, `data-w` is the length in the source.
 */

/** @import { Span } from "../../common/wire.js" */
/** @import { Blocks } from "./blocks.js" */

import { sourceText } from "../../common/words.js";
import { originOf, partsOn } from "./blocks.js";
import { textNodesIn } from "./surface.js";

/**
 * A run is `literal` if its text is the same as the source, character for character.
 * @typedef {{element: Element, line: number, start: number, end: number, literal: boolean}} Run
 */

/** @param {Element} element */
export function runOf(element, origin = originOf(element)) {
  const [line = 0, start = 0] = (element.getAttribute("data-p") ?? "").split(":").map(Number);
  const width = element.getAttribute("data-w");
  const end = start + (width ? Number(width) : [...element.textContent].length);
  return { element, line: origin + line, start, end, literal: !width && !element.firstElementChild };
}

/**
 * @param {Blocks} blocks
 * @param {number} first
 * @param {number} last
 * @returns {Run[]}
 */
export function runsOn(blocks, first, last) {
  return blocks.on(first, last).flatMap((block) => {
    const parts = partsOn(block.element, first, last, block.first);
    // An item's own text stands beside its nested list, in no part of its own.
    const roots = block.element.querySelector("li, .html") || block.element.matches(".html") ? [block.element] : parts;
    return roots
      .flatMap((root) => [...root.querySelectorAll("[data-p]")])
      .map((element) => runOf(element, block.first))
      .filter((run) => run.line >= first && run.line <= last);
  });
}

/**
 * Returns the runs that overlap the span, each with its columns that lie in the span.
 * @param {Blocks} blocks
 * @param {Span} span
 */
export function runsIn(blocks, [first, start, last, end]) {
  return runsOn(blocks, first, last)
    .map((run) => ({
      run,
      from: run.line === first ? Math.max(run.start, start) : run.start,
      to: run.line === last ? Math.min(run.end, end) : run.end,
    }))
    .filter(({ from, to }) => from < to);
}

/**
 * Converts a source column, which counts code points, to a UTF-16 offset in the run's text.
 * @param {Run} run
 * @param {number} column
 */
export function offsetIn(run, column) {
  return [...run.element.textContent].slice(0, column - run.start).join("").length;
}

/**
 * @param {Blocks} blocks
 * @param {Span} span
 */
export function rangeOf(blocks, span) {
  const runs = runsIn(blocks, span);
  const [first, last] = [runs[0], runs.at(-1)];
  if (!first || !last) return null;
  const range = new Range();
  const [opening, closing] = [first.run.element, last.run.element];
  if (first.run.literal && opening.firstChild) range.setStart(opening.firstChild, offsetIn(first.run, first.from));
  else range.setStartBefore(opening);
  if (last.run.literal && closing.firstChild) range.setEnd(closing.firstChild, offsetIn(last.run, last.to));
  else range.setEndAfter(closing);
  return range;
}

/**
 * Returns whether a run still has the source's words. If the browser has translated the page, it does not.
 * @param {Element} element A run.
 * @param {string[]} lines
 */
function isAsWritten(element, lines) {
  const { line, start, end, literal } = runOf(element);
  const isSame = sourceText(lines, [line, start, line, end]).trim() === element.textContent.trim();
  return element.hasAttribute("data-w") || (literal && isSame);
}

/**
 * Returns the source span from the first selected word to the last.
 * @param {Range} range
 * @param {string[]} lines
 * @returns {Span | undefined}
 */
export function spanOfRange(range, lines) {
  const pieces = textNodesIn(range.commonAncestorContainer).flatMap((node) => {
    const element = node.parentElement?.closest("[data-p]");
    if (!element || !range.intersectsNode(node)) return [];
    const from = node === range.startContainer ? range.startOffset : 0;
    const text = node.data.slice(from, node === range.endContainer ? range.endOffset : undefined);
    const [start, end] = [from + text.length - text.trimStart().length, from + text.trimEnd().length];
    return text.trim() ? [{ element, node, start, end }] : [];
  });
  const [first, last] = [pieces[0], pieces.at(-1)];
  if (!first || !last || !pieces.every(({ element }) => isAsWritten(element, lines))) return undefined;
  const [opening, closing] = [runOf(first.element), runOf(last.element)];
  const start = opening.start + (opening.literal ? [...first.node.data.slice(0, first.start)].length : 0);
  const end = closing.literal ? closing.start + [...last.node.data.slice(0, last.end)].length : closing.end;
  return [opening.line, start, closing.line, end];
}
