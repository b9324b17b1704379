/** Puts removed text back where it stood, as a ghost: a copy that no longer claims a place in the source. */

/** @import { Span } from "../../common/wire.js" */
/** @import { Blocks } from "../surfaces/blocks.js" */

import { element } from "../../common/dom.js";
import { firstReached } from "../../common/sorted.js";
import { t } from "../../common/text.js";
import { linesOf, main, originOf } from "../surfaces/blocks.js";
import { runOf } from "../surfaces/runs.js";
import { isolate, runsUnder, split } from "./changed-runs.js";

// Ghosts of these kinds go among their own kind, so that a list, table or source view is not split.
const SIBLINGS = ["li", "tr", ".source > .line", ".metadata > div"];

/** @typedef {{beside: Element, side: "before" | "after"}} Slot A position at which a ghost can be inserted. */

/** @param {Element} old */
export function ghostOf(old) {
  const ghost = /** @type {Element} */ (old.cloneNode(true));
  for (const part of [ghost, ...ghost.querySelectorAll("*")]) {
    for (const name of ["data-l", "data-p", "name"]) part.removeAttribute(name);
  }
  return ghost;
}

/**
 * @param {Blocks} blocks
 * @param {Element[]} old The blocks of the old revision.
 * @param {Span} was The span that was removed from those blocks.
 * @param {Span} place The position of the removal in the new revision.
 * @returns {Element[]} The ghosts.
 */
export function showRemoved(blocks, old, was, place) {
  const slots = slotsAt(blocks, place);
  let reached = 0;
  /** @type {Element | undefined} */
  let previous;
  return old
    .flatMap((block) => partsWithin(block, was))
    .flatMap((part) => {
      const copy = copyWithin(part, was);
      if (!copy) return [];
      const index = slotFor(part, slots, reached);
      const ghost = ghostFor(part, copy, slots[index]);
      if (previous && index === reached) previous.after(ghost);
      else put(ghost, slots[index]);
      [previous, reached] = [ghost, index];
      return [ghost];
    });
}

/**
 * Puts a block between the text before that place and the text after it.
 * @param {Blocks} blocks
 * @param {Element} block
 * @param {Span} place
 */
export function putBetween(blocks, block, place) {
  const slots = slotsAt(blocks, place);
  put(block, slots[outermost(slots)]);
}

/**
 * @param {Element} ghost
 * @param {Slot | undefined} slot
 */
function put(ghost, slot) {
  if (!slot) main.append(ghost);
  else if (slot.side === "before") slot.beside.before(ghost);
  else putAfter(slot.beside, ghost);
}

/**
 * Inserts ghosts after the neighbour and after any ghosts already there, since changes are shown in reading order.
 * @param {Element} neighbour
 * @param {Element[]} ghosts
 */
export function putAfter(neighbour, ...ghosts) {
  let last = neighbour.closest("ins.new") ?? neighbour;
  while (last.nextSibling instanceof Element && last.nextSibling.matches(".ghost")) last = last.nextSibling;
  last.after(...ghosts);
}

/**
 * Returns the nearest descendants that have a source position, whatever they are wrapped in.
 * @param {Element} parent
 * @returns {Element[]}
 */
function placedChildren(parent) {
  if (parent.matches("[data-p]")) return [];
  return [...parent.children].flatMap((child) => (child.matches("[data-l], [data-p]") ? child : placedChildren(child)));
}

/**
 * Returns the largest elements that hold removed text. A list item counts only if some of its own text was removed.
 * @param {Element} part
 * @param {Span} was
 * @returns {Element[]}
 */
function partsWithin(part, was) {
  const [[from, to], [first, , last]] = [linesOf(part), was];
  if (to < first || from > last) return [];
  if (from >= first && to <= last) return [part];
  const children = placedChildren(part);
  const ownLines = children.filter((child) => child.matches("[data-p]")).map((run) => runOf(run).line);
  const isEmptyItem = part.matches("li") && from >= first && children.every((child) => lineOf(child) > from);
  if (isEmptyItem || ownLines.some((line) => line >= first && line <= last)) return [part];
  return children.filter((child) => child.matches("[data-l]")).flatMap((child) => partsWithin(child, was));
}

/**
 * Returns a copy of the element with only the removed text, or undefined if none of its text was removed.
 * @param {Element} part
 * @param {Span} was
 */
function copyWithin(part, was) {
  const [origin, copy] = [originOf(part), /** @type {Element} */ (part.cloneNode(true))];
  for (const inner of copy.querySelectorAll("[data-l]")) {
    const [from, to] = linesOf(inner, origin);
    if (to < was[0] || from > was[2]) inner.remove();
  }
  const removed = new Set(isolate(copy, was, origin).map((run) => run.element));
  const staying = [...copy.querySelectorAll("[data-p]")].filter((run) => !removed.has(run));
  for (const run of staying) run.remove();
  return staying.length && !removed.size ? undefined : copy;
}

/** @param {Element} placed */
function lineOf(placed) {
  return placed.matches("[data-p]") ? runOf(placed).line : linesOf(placed)[0];
}

/**
 * Returns every slot between the text before that place and the text after it, in the order of the page.
 * @param {Blocks} blocks
 * @param {Span} place
 * @returns {Slot[]}
 */
function slotsAt(blocks, [line, column]) {
  for (const run of blocks.on(line, line).flatMap((block) => runsUnder(block.element, line, line))) split(run, column);

  /** @type {(placed: Element) => boolean} */
  const startsAfter = (placed) => {
    if (lineOf(placed) !== line) return lineOf(placed) > line;
    const run = placed.matches("[data-p]") ? placed : placed.querySelector("[data-p]");
    return column === 0 || (run !== null && runOf(run).line === line && runOf(run).start >= column);
  };
  let children = blocks.on(1, Infinity).map((block) => block.element);
  while (true) {
    const index = firstReached(children, startsAfter);
    const [ending, starting] = [spine(children[index - 1], -1), spine(children[index], 0)];
    if (ending[0] && ending.some(startsAfter)) {
      children = placedChildren(ending[0]);
      continue;
    }
    return [
      ...ending.reverse().map((beside) => /** @type {Slot} */ ({ beside, side: "after" })),
      ...starting.map((beside) => /** @type {Slot} */ ({ beside, side: "before" })),
    ];
  }
}

/**
 * Returns an element, its first (0) or last (-1) child, that child's first or last child, and so on.
 * @param {Element | undefined} outer
 * @param {0 | -1} end
 * @returns {Element[]}
 */
function spine(outer, end) {
  return outer ? [outer, ...spine(placedChildren(outer).at(end), end)] : [];
}

/** @param {Slot[]} slots */
function outermost(slots) {
  const lastAfter = slots.findLastIndex((slot) => slot.side === "after");
  const isInText = slots[lastAfter]?.beside.matches("[data-p]") && slots[lastAfter + 1];
  return isInText ? lastAfter + 1 : Math.max(lastAfter, 0);
}

/**
 * @param {Element} part
 * @param {Element | undefined} other
 */
function isAlike(part, other) {
  return SIBLINGS.some((kind) => part.matches(kind) && other?.matches(kind));
}

/** @param {Element} part */
function depthOf(part) {
  let depth = 0;
  for (let item = part.closest("li"); item; item = item.parentElement?.closest("li") ?? null) depth++;
  return depth;
}

/**
 * @param {Element} part
 * @param {Slot[]} slots
 * @param {number} reached The previous ghost's slot. An earlier slot would put the ghosts out of order.
 */
function slotFor(part, slots, reached) {
  const fitting = slots.filter(
    ({ beside }, index) => index >= reached && isAlike(part, beside) && depthOf(part) === depthOf(beside),
  );
  const best = part.previousElementSibling ? fitting[0] : fitting.at(-1);
  return best ? slots.indexOf(best) : Math.max(outermost(slots), reached);
}

/**
 * @param {Element} part
 * @param {Element} copy
 * @param {Slot | undefined} slot
 */
function ghostFor(part, copy, slot) {
  if (slot && isAlike(part, slot.beside) && depthOf(part) === depthOf(slot.beside)) {
    const ghost = ghostOf(copy);
    ghost.classList.add("ghost", "removed");
    ghost.setAttribute("aria-description", t("changes.removed"));
    return ghost;
  }
  const block = element("del", { class: "ghost removed" }, withContainers(part, copy));
  if (!slot?.beside.matches("tr")) return block;
  return element("tr", { class: "ghost" }, element("td", { colspan: slot.beside.children.length }, block));
}

/**
 * Wraps the copy in copies of its ancestors, since a row needs its table and an item needs its list.
 * @param {Element} part
 * @param {Element} copy
 */
function withContainers(part, copy) {
  let whole = copy;
  for (let parent = part.parentElement; parent; parent = parent.parentElement) {
    const container = /** @type {Element} */ (parent.cloneNode());
    container.removeAttribute("data-diagram");
    container.classList.add("still-there");
    container.append(whole);
    whole = container;
  }
  return ghostOf(whole);
}
