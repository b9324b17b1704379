/** Shows insertions and deletions in place, so that tables, lists and code stay what they are. */

/** @import { Change, MarksPush, Span } from "../common/wire.js" */
/** @import { Blocks } from "./blocks.js" */
/** @import { Run } from "./runs.js" */

import { element } from "../common/dom.js";
import { t } from "../common/text.js";
import { sourceText } from "../common/words.js";
import { linesOf, main, parseBlock, partsOn } from "./blocks.js";
import { offsetIn, runsIn, runsOn } from "./runs.js";

/** The style sheet writes these on a diagram that changed. */
function nameDiagramLabels() {
  const labels = { before: t("changes.before"), new: t("changes.new"), now: t("changes.now") };
  for (const [name, text] of Object.entries(labels)) main.style.setProperty(`--label-${name}`, JSON.stringify(text));
}

/** @param {Blocks} blocks */
export function startWordChanges(blocks) {
  /** @type {WeakMap<Change, Element[]>} */
  const ghosts = new WeakMap();
  let isShown = false;

  /** @param {Change} change */
  function ghostsOf(change) {
    return ghosts.get(change) ?? [];
  }

  function hide() {
    if (!isShown) return;
    isShown = false;
    for (const ghost of main.querySelectorAll(".ghost")) ghost.remove();
    for (const inserted of main.querySelectorAll("ins.new")) inserted.replaceWith(...inserted.childNodes);
    for (const added of main.querySelectorAll(".new")) added.classList.remove("new");
  }

  /**
   * @param {Change[]} changes
   * @param {MarksPush["oldBlocks"]} oldBlocks
   * @param {string[]} lines
   */
  function show(changes, oldBlocks, lines) {
    isShown = true;
    const old = oldBlocks.map(([html, first]) => parseBlock(html, first));
    for (const change of changes) {
      if (change.kind === "removed") ghosts.set(change, showRemoved(blocks, change, old));
      if (change.kind === "added" && change.lines) showAdded(blocks, ...change.lines);
      for (const { span, deleted } of change.edits) showEdit(blocks, span, deleted, lines);
      showOldDiagram(blocks, change, old);
    }
  }

  nameDiagramLabels();
  return { show, hide, ghostsOf };
}

/**
 * @param {Blocks} blocks
 * @param {number} first
 * @param {number} last
 */
function showAdded(blocks, first, last) {
  for (const run of runsOn(blocks, first, last)) markInserted(run.element);
  for (const part of blocks.on(first, last).flatMap((block) => partsOn(block.element, first, last))) {
    if (part.matches(".diagram")) part.classList.add("new");
  }
}

/** @param {Element} run */
function markInserted(run) {
  const inserted = element("ins", { class: "new" });
  run.replaceWith(inserted);
  inserted.append(run);
  return inserted;
}

/**
 * Cuts a run in two, each knowing its position.
 * @param {Run} run
 * @param {number} column
 * @returns {Run} The part from that column on.
 */
function split(run, column) {
  if (!run.literal || column <= run.start || column >= run.end) return run;
  const rest = /** @type {Element} */ (run.element.cloneNode());
  rest.append(/** @type {Text} */ (run.element.firstChild).splitText(offsetIn(run, column)));
  rest.setAttribute("data-p", `${rest.getAttribute("data-p")?.split(":")[0]}:${column}`);
  run.element.after(rest);
  return { ...run, element: rest, start: column };
}

/**
 * @param {Blocks} blocks
 * @param {Span} span
 * @param {string} deleted
 * @param {string[]} lines
 */
function showEdit(blocks, span, deleted, lines) {
  const isIndent = /^[ \t]+$/.test(deleted) && !lines[span[0] - 1]?.slice(0, span[1]).trim();
  const words = isIndent ? "·".repeat(deleted.length) : deleted;
  const gone = words.trim() ? [element("del", { class: "ghost" }, words)] : [];
  const [first] = runsIn(blocks, span).map(({ run, from, to }) => {
    const middle = split(run, from);
    split(middle, to);
    return markInserted(middle.element);
  });
  if (first) return first.before(...gone);
  // What changed is markup, such as a link's target, so it is shown as typed.
  const [[line, column], typed] = [span, sourceText(lines, span)];
  const runs = runsOn(blocks, line, line);
  const before = runs.findLast((run) => run.start < column);
  const isInMarkup = before && /\]\([^)]*$/.test(sourceText(lines, [line, before.end, line, column]));
  const parts = typed.trim() ? [...gone, element("ins", {}, typed)] : gone;
  const shown = typed.trim() || isInMarkup ? [element("span", { class: "ghost source-text" }, ...parts)] : parts;
  if (before) split(before, column);
  if (before) return before.element.after(...shown);
  if (runs[0]) return runs[0].element.before(...shown);
  const [around] = blocks.on(line, line).flatMap((block) => partsOn(block.element, line, line));
  return (around?.querySelector("td, th") ?? around)?.prepend(...shown);
}

/**
 * A copy that no longer claims a place in the source.
 * @param {Element} old
 */
function ghostOf(old) {
  const ghost = /** @type {Element} */ (old.cloneNode(true));
  for (const part of [ghost, ...ghost.querySelectorAll("*")]) {
    for (const name of ["data-l", "data-p", "name"]) part.removeAttribute(name);
  }
  return ghost;
}

/**
 * @param {Blocks} blocks
 * @param {Change} change
 * @param {Element[]} old
 */
function showRemoved(blocks, { was = [0, 0], after = 0 }, old) {
  const parts = old.flatMap((block) => partsOn(block, ...was));
  /** @type {Map<Element | undefined, Element>} */
  const lastAfter = new Map();
  return parts.map((part) => {
    const [neighbour, side] = neighbourOf(blocks, part, after);
    const isSibling = neighbour?.localName === part.localName && neighbour.parentElement !== main;
    const ghost = isSibling ? ghostOf(part) : element("del", {}, withContainers(part));
    ghost.classList.add("ghost", "removed");
    if (isSibling) ghost.setAttribute("aria-description", t("changes.removed"));
    const previous = lastAfter.get(neighbour);
    if (previous) previous.after(ghost);
    else if (neighbour) neighbour[side](ghost);
    else main.append(ghost);
    lastAfter.set(neighbour, ghost);
    return ghost;
  });
}

/**
 * Where a removed row, item or line stood among those that are left; or else, among the blocks.
 * @param {Blocks} blocks
 * @param {Element} part
 * @param {number} after
 * @returns {[Element | undefined, "before" | "after"]}
 */
function neighbourOf(blocks, part, after) {
  const [previous, next] = [blocks.on(after, after)[0], blocks.on(after + 1, Infinity).find((b) => b.first > after)];
  if (part.parentElement && part.matches("li, tr, .line, .metadata > div")) {
    const alike = `${part.parentElement.localName} > ${part.localName}[data-l]`;
    const isFirst = !part.previousElementSibling;
    const rows = [previous, next].flatMap((block) => [...(block?.element.querySelectorAll(alike) ?? [])]);
    const above = rows.findLast((row) => linesOf(row)[1] === after);
    const below = rows.find((row) => linesOf(row)[0] > after);
    if (above && !(isFirst && below)) return [above, "after"];
    if (below) return [below, "before"];
  }
  return previous ? [previous.element, "after"] : [next?.element, "before"];
}

/**
 * A row needs its table, and an item its list.
 * @param {Element} part
 */
function withContainers(part) {
  let whole = part.cloneNode(true);
  for (let parent = part.parentElement; parent; parent = parent.parentElement) {
    const container = /** @type {Element} */ (parent.cloneNode());
    container.removeAttribute("data-diagram");
    container.append(whole);
    whole = container;
  }
  return ghostOf(/** @type {Element} */ (whole));
}

/**
 * @param {Blocks} blocks
 * @param {Change} change
 * @param {Element[]} old
 */
function showOldDiagram(blocks, { was, lines, after, edits, kind }, old) {
  if (kind === "moved" && !edits.length) return;
  const line = lines?.[0] ?? after ?? 0;
  const [part] = blocks.on(line, line).flatMap((block) => partsOn(block.element, line, line));
  const now = part?.closest(".diagram");
  const then = was && old.flatMap((block) => partsOn(block, ...was))[0]?.closest(".diagram");
  if (!now || !then || now.classList.contains("new")) return;
  // A diagram that was removed whole has a ghost already.
  if (kind === "removed" && linesOf(then)[0] >= was[0]) return;
  now.classList.add("new");
  now.before(element("del", { class: "ghost before" }, ghostOf(then)));
}
