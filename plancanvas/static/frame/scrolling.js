/** Brings things into view, and tells the shell where the reader is. */

/** @import { Surface, Target } from "./surface.js" */

import { oncePerFrame } from "../common/dom.js";
import { on, tell } from "./channel.js";
import { elementAt } from "./surface.js";

/**
 * Scrolls only if the target is not in plain view, and opens the folds around it.
 * @param {Target | null | undefined} target
 */
export function reveal(target) {
  if (!target) return;
  const inside = target instanceof Range ? elementAt(target.startContainer) : target;
  for (let fold = inside.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
    fold.open = true;
  }
  const { top, bottom, height } = target.getBoundingClientRect();
  const isInView = top >= 0 && bottom <= innerHeight - 24;
  const block = isInView ? "nearest" : height > innerHeight / 2 ? "start" : "center";
  inside.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
}

/**
 * @param {Surface} surface
 * @param {number} line
 */
export function scrollToLine(surface, line) {
  surface.onLines(line, line)[0]?.scrollIntoView({ block: "start", behavior: "instant" });
}

/** @param {Surface} surface */
export function startScrolling(surface) {
  const report = oncePerFrame(() => {
    if (!surface.sha256()) return;
    const scroll = { line: surface.topLine(), y: scrollY, hash: location.hash };
    tell({ type: "scrolled", scroll, height: document.documentElement.scrollHeight });
  });
  for (const name of ["scroll", "hashchange"]) addEventListener(name, report, true);
  new ResizeObserver(report).observe(document.documentElement);
  on("plan", report);
  on("reveal-line", ({ line }) => scrollToLine(surface, line));
}
