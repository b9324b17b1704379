/** Draws a line in the margin along each stretch of the plan that a partial approval covers. */

/** @import { Overlay } from "./pointing/overlay.js" */
/** @import { Surface } from "./surfaces/surface.js" */

import { element } from "../common/dom.js";
import { t } from "../common/text.js";
import { on } from "./channel.js";

// The line stands to the left of the bars that mark changes.
const MARGIN_PIXELS = 34;

/**
 * @param {Surface} surface
 * @param {Overlay} overlay
 */
export function startCoveredLines(surface, { addGroup, corner, place, repaint }) {
  /** @type {[number, number][]} */
  let stretches = [];

  addGroup((group) => {
    const marks = stretches.flatMap(([first, last]) => {
      const shown = surface.onLines(first, last).filter((each) => each.checkVisibility());
      const [start, end] = [shown[0]?.getBoundingClientRect(), shown.at(-1)?.getBoundingClientRect()];
      if (!start || !end) return [];
      const [from, { left, right }] = [corner(), surface.column() ?? start];
      const line = { left: Math.max(left - MARGIN_PIXELS, 0), top: start.top, height: end.bottom - start.top };
      return [
        place(element("div", { class: "covered-line" }), line, from),
        place(element("div", { class: "tag covered" }, t("part.covered")), { left: right, top: start.top + 4 }, from),
      ];
    });
    group.replaceChildren(...marks);
  });

  on("covered", (message) => {
    stretches = message.stretches;
    repaint();
  });
}
