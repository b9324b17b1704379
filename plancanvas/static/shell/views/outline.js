/** Draws the plan's headings. The outline follows the scroll, and counts the comments and changes in each section. */

/** @import { PlanDocument } from "../../common/wire.js" */

import { arrangeInBundles } from "../../common/bundles.js";
import { button, byId, element, fill, oncePerFrame } from "../../common/dom.js";
import { firstReached } from "../../common/sorted.js";
import { t } from "../../common/text.js";
import { isFolder, lineOfChange, removesDocument, unopenedDocuments } from "../model/documents.js";
import { currentMarks } from "../model/revisions.js";
import { currentSections, isCovered } from "../model/scope.js";
import { openPins } from "../model/threads.js";
import { showLine } from "../navigation.js";
import { memoize, state, watch } from "../store.js";
import { badge, unopenedDot } from "./badge.js";
import { icon } from "./icon.js";

const LEVELS_SHOWN = 3;
// In a narrower window the outline lies over the plan.
const WIDE = matchMedia("(width >= 75rem)");

/** @typedef {{text: string, depth: number | "document", comments: number, changes: number, isUnopened: boolean, isApproved: boolean}} Row */

/** @param {PlanDocument} document */
function headingsOf({ path, offset, last }) {
  const all = state.plan?.outline.filter(([line]) => line > offset && line <= last) ?? [];
  const levels = [...new Set(all.map(([, level]) => level))].sort().slice(0, LEVELS_SHOWN);
  // A lone title does not indent all the other headings.
  const hasTitle = all.filter(([, level]) => level === levels[0]).length === 1;
  const listed = all
    .filter(([, level]) => levels.includes(level))
    .map(([line, level, text]) => ({ line, text, depth: Math.max(levels.indexOf(level) - Number(hasTitle), 0) }));
  return path ? [{ line: offset, text: path, depth: /** @type {const} */ ("document") }, ...listed] : listed;
}

function headings() {
  return state.plan?.documents.flatMap(headingsOf) ?? [];
}

export function hasOutline() {
  return isFolder(state.plan) || (state.plan?.outline.length ?? 0) > 1;
}

/** @param {() => void} go */
function createRow(go) {
  const root = button("", go);
  const draw = memoize((/** @type {Row} */ { text, depth, comments, changes, isUnopened, isApproved }) => {
    root.dataset.depth = String(depth);
    fill(
      root,
      element("span", { dir: "auto" }, text || t("outline.untitled")),
      isApproved && element("span", { class: "covered", role: "img", "aria-label": t("part.covered") }, icon("tick")),
      isUnopened && unopenedDot(),
      badge("change", changes),
      badge("comment", comments),
    );
  });
  return { root, draw };
}

export function startOutline() {
  const outline = byId("outline");
  /** @type {ReturnType<typeof createRow>[]} */
  let rows = [];
  let listed = headings();
  /** @type {typeof state.plan} */
  let listedFor = null;
  let drawnCounts = "";

  /** @param {number} line */
  const sectionOf = (line) => Math.max(firstReached(listed, (heading) => heading.line > line) - 1, 0);

  /** @param {number} index */
  function goTo(index) {
    showLine(listed[index]?.line ?? 1);
    if (!WIDE.matches) byId("toggle-outline").ariaExpanded = "false";
  }

  function markCurrent() {
    const current = rows[sectionOf(state.scroll.line)]?.root;
    if (!current || current.ariaCurrent) return;
    outline.querySelector("[aria-current]")?.removeAttribute("aria-current");
    current.ariaCurrent = "location";
    showCurrent();
  }

  const showCurrent = oncePerFrame(() => {
    const current = outline.querySelector("[aria-current]");
    if (!(current instanceof HTMLElement)) return;
    const [row, all] = [current.getBoundingClientRect(), outline.getBoundingClientRect()];
    if (row.top < all.top || row.bottom > all.bottom) outline.scrollTop += row.top - all.top - all.height / 2;
  });

  watch(() => {
    const marks = currentMarks(state);
    if (!marks) return;
    const isOtherPlan = listedFor !== state.plan;
    if (isOtherPlan) {
      listed = headings();
      listedFor = state.plan;
    }
    const open = openPins(state).filter((pin) => pin.anchor.span);
    const comments = Map.groupBy(open, (pin) => sectionOf(pin.anchor.span?.[0] ?? 1));
    const changes = Map.groupBy(
      marks.changes.filter((change) => !removesDocument(change)),
      (change) => sectionOf(lineOfChange(change)),
    );
    const unopened = unopenedDocuments(state);
    // This view runs at each keystroke in a comment, and a plan may have thousands of headings.
    const sizes = [comments, changes].map((groups) => [...groups].map(([section, items]) => [section, items.length]));
    const counts = JSON.stringify([sizes, unopened, currentSections(state)?.covered ?? []]);
    if (!isOtherPlan && counts === drawnCounts) return;
    drawnCounts = counts;
    rows = listed.map(({ line, text, depth }, index) => {
      const row = rows[index] ?? createRow(() => goTo(index));
      row.draw({
        text,
        depth,
        isUnopened: depth === "document" && unopened.includes(text),
        isApproved: isCovered(state, line),
        comments: comments.get(index)?.length ?? 0,
        changes: changes.get(index)?.length ?? 0,
      });
      return row;
    });
    arrangeInBundles(
      outline,
      rows.map((row) => row.root),
    );
    markCurrent();
  });
  watch(() => {
    outline.hidden = !hasOutline();
  });
  // An HTML plan is laid out for a whole window, so the outline starts folded beside it.
  const unfold = memoize((/** @type {boolean} */ isOpen) => {
    byId("toggle-outline").ariaExpanded = String(isOpen);
  });
  const fitWindow = () => unfold(state.review?.format === "markdown" && WIDE.matches);
  WIDE.addEventListener("change", fitWindow);
  watch(fitWindow);
  watch(markCurrent);
}
