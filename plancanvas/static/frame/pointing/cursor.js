/**
 * The keyboard cursor, which steps from block to block. Its block takes the real focus, so a screen reader reads it.
 */

/** @import { Surface } from "../surfaces/surface.js" */

import { reveal } from "../scrolling.js";

/** @param {Surface} surface */
export function createCursor(surface) {
  /** @type {Element | null} */
  let current = null;

  /** @param {Element} stop */
  function moveTo(stop) {
    current = stop;
    getSelection()?.removeAllRanges();
    if (!(stop instanceof HTMLElement || stop instanceof SVGElement)) return;
    if (!stop.hasAttribute("tabindex") && stop.tabIndex < 0) stop.tabIndex = -1;
    const focus = () => current === stop && stop.focus({ preventScroll: true });
    focus();
    // WebKit lets a sandboxed frame move the focus only once it has had input. The key's release is its first.
    if (document.activeElement !== stop) addEventListener("keyup", focus, { once: true });
  }

  /** Returns the cursor's block, or null if the person has scrolled away from it. */
  function inView() {
    const box = current?.isConnected && current.getBoundingClientRect();
    return box && box.bottom > 0 && box.top < innerHeight ? current : null;
  }

  /** @param {number} by 1 steps forward, and -1 steps back. */
  function step(by) {
    const stops = surface.stops().filter((stop) => stop.checkVisibility());
    const from = inView();
    let next = stops.find((stop) => stop.getBoundingClientRect().top >= 0) ?? stops.at(-1);
    if (from && stops.includes(from)) next = stops[stops.indexOf(from) + by];
    else if (from) {
      const after = stops.findIndex((stop) => from.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING);
      next = by > 0 ? stops[after] : stops.at(after < 0 ? -1 : Math.max(after - 1, 0));
    }
    if (!next) return;
    moveTo(next);
    reveal(next);
  }

  return {
    moveTo,
    step,
    focused: () => (current === document.activeElement ? current : null),
    /** Returns the cursor's block. If that is out of view, the cursor moves to the first block in view. */
    block() {
      if (!inView()) step(1);
      return current;
    },
  };
}
