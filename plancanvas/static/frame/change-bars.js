/** A bar in the margin for each change. */

/** @import { Change } from "../common/wire.js" */
/** @import { Overlay } from "./overlay.js" */
/** @import { Surface } from "./surface.js" */

import { element } from "../common/dom.js";
import { t } from "../common/text.js";
import { on } from "./channel.js";
import { reveal } from "./scrolling.js";

// How far down the first text may stand, for a removal from the very top.
const BLANK_LINES = 8;
const SIGN_PIXELS = 15;
const ONE_LINE_PIXELS = 40;

/**
 * One line gets just the sign, and more get a bar below it.
 * @param {number} top
 * @param {number} bottom
 */
function extentOf(top, bottom) {
  const isOneLine = bottom - top < ONE_LINE_PIXELS;
  return isOneLine ? { top: (top + bottom - SIGN_PIXELS) / 2 } : { top: top + 5, height: bottom - top - 8 };
}

/**
 * @param {Surface} surface
 * @param {Overlay} overlay
 * @param {(stop: Element) => void} moveCursor
 */
export function startChangeBars(surface, { addGroup, corner, place, repaint }, moveCursor) {
  /** @type {{change: Change, elements: Element[], isGap: boolean}[]} */
  let marked = [];
  let current = -1;

  /** @param {Change} change */
  function locate(change) {
    const shown = change.lines ? surface.onLines(...change.lines) : (surface.ghostsOf?.(change) ?? []);
    if (shown.length || change.lines) return { change, elements: shown, isGap: false };
    const after = change.after ?? 0;
    const before = after ? surface.onLines(after, after).slice(-1) : surface.onLines(1, BLANK_LINES).slice(0, 1);
    return { change, elements: before, isGap: true };
  }

  addGroup((group) => {
    const [from, column] = [corner(), surface.column()];
    const marks = marked.flatMap(({ change, elements, isGap }, index) => {
      const boxes = elements.filter((each) => each.checkVisibility()).map((each) => each.getBoundingClientRect());
      if (!boxes[0]) return [];
      const top = boxes.reduce((least, box) => Math.min(least, box.top), boxes[0].top);
      const bottom = boxes.reduce((most, box) => Math.max(most, box.bottom), top);
      const left = Math.max((column ?? boxes[0]).left - 21, 7);
      const bar = element("div", { class: `bar ${change.kind}${index === current ? " current" : ""}` });
      const extent = isGap ? { top: change.after ? bottom - 4 : top - 16 } : extentOf(top, bottom);
      if (change.kind !== "moved" || !column) return [place(bar, { left, ...extent }, from)];
      const tag = element("div", { class: "tag" }, t("changes.movedFrom", { line: change.was?.[0] ?? 0 }));
      return [place(bar, { left, ...extent }, from), place(tag, { left: column.right, top: top + 4 }, from)];
    });
    group.replaceChildren(...marks);
  });

  on("plan", () => {
    current = -1;
  });
  on("changes", ({ changes }) => {
    marked = changes.map(locate);
    repaint();
  });
  on("reveal-change", ({ index }) => {
    const target = marked[index]?.elements[0];
    current = index;
    if (target) moveCursor(target);
    reveal(target);
    repaint();
  });
}
