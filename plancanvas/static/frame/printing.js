/** Makes all of the page printable: what scrolls is unrolled, and what is hidden is shown. */

import { element } from "../common/dom.js";
import { on, tell } from "./channel.js";

const MARK = "data-plancanvas-print";
const NEVER_SHOWN =
  "script, style, template, link, meta, noscript, datalist, option, source, defs, svg *, .added-by-us";
const SETTLE_MS = 300;
// This is the width between the usual margins of A4, with some to spare.
const PAPER_PIXELS = 640;

/** @param {Element} each */
function treatmentOf(each) {
  const style = getComputedStyle(each);
  if (style.display === "none") return each.textContent.trim() && !each.matches(NEVER_SHOWN) ? "show" : "";
  if (!(each instanceof HTMLElement) || each.matches("select")) return "";
  const isFaded = style.visibility === "hidden" || style.opacity === "0";
  if (isFaded && each.textContent.trim()) return "reveal";
  // A height of one pixel is the usual way to keep text for screen readers only.
  const isCut = style.overflow !== "visible" && each.scrollHeight > each.clientHeight + 1 && each.clientHeight !== 1;
  const fillsWindow =
    Math.abs(each.offsetHeight - innerHeight) < 2 || Number.parseFloat(style.minHeight) >= innerHeight;
  if (isCut || fillsWindow) return "unroll";
  if (style.position === "fixed") return "unfix";
  // Paper is narrower than the window, so what fits now may be cut off there, or left out by the plan's own rules.
  const mayOverflow = /auto|scroll/.test(style.overflowX) || each.scrollWidth > each.clientWidth + 1;
  if (style.overflowX !== "visible" && mayOverflow && each.clientWidth > 1) return "wrap";
  return each.matches("aside, nav") && style.display === "block" ? "keep" : "";
}

/** Marks each element with its treatment in `print.css`. Returns how tall the printed page will be at this width. */
function prepare() {
  const root = document.documentElement;
  const all = [root, document.body, ...document.body.querySelectorAll("*")];
  const treatments = all.map((each) => treatmentOf(each));
  const hidden = all.filter((_, index) => treatments[index] === "show");
  for (const [index, each] of all.entries()) {
    if (treatments[index]) each.setAttribute(MARK, treatments[index] ?? "");
    else each.removeAttribute(MARK);
  }
  const folded = [...document.querySelectorAll("details:not([open])")];
  const cut = all.filter((_, index) => treatments[index] === "unroll" && index > 0);
  const unrolled = cut.reduce((sum, each) => sum + each.scrollHeight - each.clientHeight, 0);
  return root.scrollHeight + unrolled + [...hidden, ...folded].reduce((sum, each) => sum + estimatedHeight(each), 0);
}

/**
 * Estimates the height of a hidden element. The element has no layout to measure, so the estimate is generous.
 * @param {Element} unshown
 */
function estimatedHeight(unshown) {
  const media = unshown.querySelectorAll("img, svg, canvas").length;
  return 40 * (1 + unshown.querySelectorAll("*").length) + unshown.textContent.length / 2 + 300 * media;
}

/** Scales wide formulas down to the paper, since a formula cannot wrap. */
function fitFormulas() {
  for (const formula of document.querySelectorAll("#plan math")) {
    const width = Math.max(formula.scrollWidth, formula.closest(".formula")?.scrollWidth ?? 0);
    const fit = width > PAPER_PIXELS ? PAPER_PIXELS / width : 1;
    if (formula instanceof MathMLElement) formula.style.setProperty("--to-fit", String(fit));
  }
}

/**
 * @param {boolean} isOwnPage Whether the page is an HTML plan. Rendered blocks have their own print styles.
 * @param {() => Promise<() => void>} [setUp] Gets the page ready, and returns how to undo that.
 */
export function startPrinting(isOwnPage, setUp) {
  document.head.append(element("link", { rel: "stylesheet", href: new URL("print.css", import.meta.url).href }));
  addEventListener("beforeprint", () => tell({ type: "printing", isOver: false }));
  addEventListener("afterprint", () => tell({ type: "printing", isOver: true }));
  on("print", async ({ appendix }) => {
    const restore = await setUp?.();
    if (isOwnPage) prepare();
    else fitFormulas();
    document.querySelector("plancanvas-appendix")?.remove();
    const notes = document.createElement("plancanvas-appendix");
    notes.append(...appendix.map((text) => element("p", {}, text)));
    document.documentElement.append(notes);
    print();
    restore?.();
  });
  if (!isOwnPage) return;

  // The browser's own Print menu leaves no time to ask the frame, so the frame keeps reporting its height to the shell.
  let timer = 0;
  function prepareSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => matchMedia("print").matches || report(), SETTLE_MS);
  }
  for (const name of ["load", "resize", "click"]) addEventListener(name, prepareSoon, true);
  report();
}

function report() {
  tell({ type: "print-height", height: prepare(), width: document.body.offsetWidth });
}
