/** Finds where on the page a change is. */

/** @import { Mark } from "../../common/wire.js" */
/** @import { Surface } from "../surfaces/surface.js" */

// At most this many lines are searched for the next element below removed text.
const MAX_BLANK_LINES = 8;

/**
 * @typedef {object} Place
 * @property {Mark} change
 * @property {Element[]} elements Empty if this page shows nothing of those lines.
 * @property {"top" | "bottom"} [edge] For removed text with nothing in its place: the side of the element that it was on.
 */

/**
 * @param {Surface} surface
 * @param {Mark} change
 * @returns {Place}
 */
export function placeOf(surface, change) {
  const showing = surface.showing?.(change);
  if (showing) return { change, elements: showing };
  const shown = change.lines ? surface.onLines(...change.lines) : (surface.ghostsOf?.(change) ?? []);
  if (shown.length || change.lines) return { change, elements: shown };
  const after = change.after ?? 0;
  const before = after ? surface.onLines(after, after).at(-1) : undefined;
  const next = firstBelow(surface, after, before);
  // A table's delimiter line maps to the whole table, whose bottom is far from a removed first row.
  if (before && !(next && before.contains(next))) return { change, elements: [before], edge: "bottom" };
  return { change, elements: next ? [next] : [], edge: "top" };
}

/**
 * @param {Surface} surface
 * @param {number} line
 * @param {Element | undefined} except
 */
function firstBelow(surface, line, except) {
  for (let next = line + 1; next <= line + MAX_BLANK_LINES; next++) {
    const [found] = surface.onLines(next, next);
    if (found && found !== except && !(except && found.contains(except))) return found;
  }
  return undefined;
}

/**
 * Returns the place's top, bottom and left in the window, or null while it is hidden.
 * @param {Place} place
 */
export function extentOf({ elements, edge }) {
  const boxes = elements.filter((each) => each.checkVisibility()).map((each) => each.getBoundingClientRect());
  if (!boxes[0]) return null;
  const top = boxes.reduce((least, box) => Math.min(least, box.top), boxes[0].top);
  const bottom = boxes.reduce((most, box) => Math.max(most, box.bottom), top);
  return { top: edge === "bottom" ? bottom : top, bottom: edge === "top" ? top : bottom, left: boxes[0].left };
}
