/** Finds and splits the runs of text that a change overlaps, on the page or in a block of the old revision. */

/** @import { Span } from "../../common/wire.js" */
/** @import { Run } from "../surfaces/runs.js" */

import { originOf } from "../surfaces/blocks.js";
import { offsetIn, runOf } from "../surfaces/runs.js";

/**
 * Returns all runs under `root` on those lines, including labels and captions, which have no `data-l` of their own.
 * @param {Element} root
 * @param {number} first
 * @param {number} last
 */
export function runsUnder(root, first, last, origin = originOf(root)) {
  const found = root.querySelectorAll(first === last ? `[data-p^="${first - origin}:"]` : "[data-p]");
  return [...found].map((each) => runOf(each, origin)).filter((run) => run.line >= first && run.line <= last);
}

/**
 * Cuts a run in two at a column, and gives each half its own `data-p`.
 * @param {Run} run
 * @param {number} column
 * @returns {Run} The part from that column on.
 */
export function split(run, column) {
  if (!run.literal || column <= run.start || column >= run.end) return run;
  const rest = /** @type {Element} */ (run.element.cloneNode());
  rest.append(/** @type {Text} */ (run.element.firstChild).splitText(offsetIn(run, column)));
  rest.setAttribute("data-p", `${rest.getAttribute("data-p")?.split(":")[0]}:${column}`);
  run.element.after(rest);
  return { ...run, element: rest, start: column };
}

/**
 * Cuts the runs that cross the ends of the span, and returns the runs that then lie inside it.
 * @param {Element} root
 * @param {Span} span
 */
export function isolate(root, [first, start, last, end], origin = originOf(root)) {
  return runsUnder(root, first, last, origin).flatMap((run) => {
    const [from, to] = [run.line === first ? start : 0, run.line === last ? end : Infinity];
    if (from >= to || run.start >= to || (run.end <= from && run.start < from)) return [];
    const inside = split(run, from);
    split(inside, to);
    return [inside];
  });
}
