/** Brings things into view, and tells the shell where the reader is. */

/** @import { Scroll } from "../common/types.js" */
/** @import { Surface, Target } from "./surface.js" */

import { oncePerFrame } from "../common/dom.js";
import { on, tell } from "./channel.js";
import { clippersOf, elementOf, isOnScreen } from "./on-screen.js";

const NEAR_LINES = 8;

/**
 * Scrolls only if the target is not in plain view, and opens the folds around it.
 * @param {Target | null | undefined} target
 */
export function reveal(target) {
  if (!target) return;
  const inside = elementOf(target);
  for (let fold = inside.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
    fold.open = true;
  }
  const { top, bottom, height } = target.getBoundingClientRect();
  const isInView = top >= 0 && bottom <= innerHeight - 24;
  const block = isInView ? "nearest" : height > innerHeight / 2 ? "start" : "center";
  inside.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
  if (!(target instanceof Range) || isOnScreen(target)) return;
  // The words lie far along a line, or far down a paragraph.
  for (const box of clippersOf(target)) box.scrollBy(wayInto(box.getBoundingClientRect(), target));
  scrollBy(wayInto(new DOMRect(0, 0, innerWidth, innerHeight), target));
}

/**
 * @param {DOMRect} box
 * @param {Range} words
 * @returns {ScrollToOptions}
 */
function wayInto(box, words) {
  const { top, bottom, left, right } = words.getBoundingClientRect();
  return {
    top: top < box.top || bottom > box.bottom ? top - box.top - box.height / 3 : 0,
    left: left < box.left || right > box.right ? left - box.left - box.width / 3 : 0,
    behavior: "instant",
  };
}

/**
 * @param {Surface} surface
 * @param {number} line
 */
export function scrollToLine(surface, line) {
  // The line may be blank.
  const [target] = [...surface.onLines(line, line), ...surface.onLines(line, line + NEAR_LINES)];
  target?.scrollIntoView({ block: "start", behavior: "instant" });
}

/**
 * @param {Surface} surface
 * @param {Scroll} scroll
 * @param {number} firstLine Of the document.
 */
export function returnTo(surface, { line, top }, firstLine) {
  const [block] = surface.onLines(line, line);
  if (block && top !== undefined) scrollBy({ top: block.getBoundingClientRect().top - top, behavior: "instant" });
  else if (line > firstLine) scrollToLine(surface, line);
  else scrollTo({ top: 0, behavior: "instant" });
}

/** @param {Surface} surface */
export function startScrolling(surface) {
  let historyEntry = 0;

  function reportNow() {
    if (!surface.sha256()) return;
    const line = surface.topLine();
    // An HTML plan's own page goes back by `y`.
    const top = surface.column() ? surface.onLines(line, line)[0]?.getBoundingClientRect().top : undefined;
    const scroll = { line, top, y: scrollY, hash: location.hash };
    tell({ type: "scrolled", historyEntry, scroll, height: document.documentElement.scrollHeight });
  }

  const report = oncePerFrame(reportNow);
  for (const name of ["scroll", "hashchange"]) addEventListener(name, report, true);
  // It may be on a link that takes this page out of the frame.
  addEventListener("click", reportNow, true);
  new ResizeObserver(report).observe(document.documentElement);
  on("plan", report);
  on("history-entry", (next) => {
    reportNow();
    historyEntry = next.historyEntry;
  });
  on("reveal-line", ({ line }) => scrollToLine(surface, line));
}
