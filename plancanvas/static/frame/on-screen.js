/** Whether something can be seen now: not hidden, and not cut off by the window or by a box that scrolls. */

/** @import { Target } from "./surface.js" */

import { elementAt } from "./surface.js";

// Of what is larger than this share of the window, that much must show.
const LARGE_SHARE = 0.4;
const SLACK_PIXELS = 4;

/** @param {Target} target */
export function elementOf(target) {
  return target instanceof Range ? elementAt(target.startContainer) : target;
}

/**
 * The boxes around it that cut off what does not fit, from the inside out.
 * @param {Target} target
 */
export function clippersOf(target) {
  const clippers = [];
  for (let box = elementOf(target); box.parentElement && box !== document.body; box = box.parentElement) {
    if (box !== target && box.clientWidth && getComputedStyle(box).overflow !== "visible") clippers.push(box);
  }
  return clippers;
}

/**
 * Along one axis.
 * @param {number} start
 * @param {number} end
 * @param {number} from
 * @param {number} to
 */
export function showsBetween(start, end, from, to) {
  const shown = Math.min(end, to) - Math.max(start, from);
  return shown >= Math.min(end - start, LARGE_SHARE * (to - from)) - SLACK_PIXELS;
}

/** @param {Target} target It may be in a box that is folded to no height. */
export function isUnfolded(target) {
  const isShown = elementOf(target).checkVisibility({ visibilityProperty: true });
  return isShown && clippersOf(target).every((box) => box.clientHeight > 1);
}

/** @param {Target} target */
export function isOnScreen(target) {
  if (!isUnfolded(target)) return false;
  const { top, bottom, left, right } = target.getBoundingClientRect();
  const windows = clippersOf(target).map((box) => box.getBoundingClientRect());
  return [new DOMRect(0, 0, innerWidth, innerHeight), ...windows].every(
    (box) => showsBetween(top, bottom, box.top, box.bottom) && showsBetween(left, right, box.left, box.right),
  );
}
