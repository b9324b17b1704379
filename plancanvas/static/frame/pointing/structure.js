/** Finds the block that an edit applies to, and its peers: the blocks of the same kind that it can move past. */

/** @import { Plan, Structure } from "../../common/types.js" */
/** @import { Span } from "../../common/wire.js" */

import { BUNDLE } from "../../common/bundles.js";
import { linesOf } from "../surfaces/blocks.js";
import { ADDED } from "../surfaces/surface.js";

const HEADING = "h1, h2, h3, h4, h5, h6";
const OWN_BLOCK = `[data-l]:not(${ADDED}, header, .metadata)`;
const MAX_PEERS_A_SIDE = 50;
const EDITED_WHOLE = ".code, .diagram, .formula";

/** @param {Element | null} parent */
function placedChildren(parent) {
  return [...(parent?.children ?? [])].filter((each) => each.matches("[data-l]") && !each.matches(ADDED));
}

/**
 * Returns a heading's level, or 7 for any other block.
 * @param {Element | undefined} block
 */
function levelOf(block) {
  return Number(/^h([1-6])$/.exec(block?.localName ?? "")?.[1] ?? 7);
}

/**
 * Returns the blocks on one side of `own`, nearest first. They end at a higher heading, or after too many peers.
 * @param {Element} own A top-level block of the plan.
 * @param {"previous" | "next"} side
 */
function blocksBeside(own, side) {
  const [sibling, edge] = /** @type {const} */ ([
    `${side}ElementSibling`,
    side === "next" ? "firstElementChild" : "lastElementChild",
  ]);
  const after = (/** @type {Element} */ block) => block[sibling] ?? block.closest(BUNDLE)?.[sibling]?.[edge];
  const found = [];
  let peers = 0;
  for (let block = after(own); block; block = after(block)) {
    if (!block.matches(OWN_BLOCK)) continue;
    if (levelOf(block) === levelOf(own)) peers++;
    if (levelOf(block) < levelOf(own) || peers > MAX_PEERS_A_SIDE) break;
    found.push(block);
  }
  return found;
}

/**
 * Returns the lines of `own` and of each peer under the same heading. Each range runs up to the next peer.
 * @param {Element} own
 * @returns {[number, number][]}
 */
function underSameHeading(own) {
  const under = [...blocksBeside(own, "previous").reverse(), own, ...blocksBeside(own, "next")];
  const starts = under.flatMap((block, index) => (levelOf(block) === levelOf(own) ? [index] : []));
  const linesAt = (/** @type {number} */ index) => linesOf(under[index] ?? own);
  return starts.map((index, nth) => [linesAt(index)[0], linesAt((starts[nth + 1] ?? under.length) - 1)[1]]);
}

/**
 * @param {Element} block
 * @returns {Pick<Structure, "kind" | "peers">}
 */
function peersOf(block) {
  const siblings = () => placedChildren(block.parentElement).map((each) => linesOf(each));
  if (block.matches("li")) return { kind: "item", peers: siblings() };
  if (block.matches("tbody > tr")) return { kind: "row", peers: siblings() };
  if (block.matches("tr, .metadata, .metadata *")) return { kind: "lines", peers: [] };
  if (!block.parentElement?.matches(`main, ${BUNDLE}`) || block.matches(".source"))
    return { kind: "lines", peers: [linesOf(block)] };
  return { kind: block.matches(HEADING) ? "section" : "block", peers: underSameHeading(block) };
}

/**
 * @param {Element} pointed
 * @param {Plan | null} plan
 * @param {(element: Element) => Span} spanOf
 * @returns {Structure | undefined}
 */
export function structureAround(pointed, plan, spanOf) {
  const inner = pointed.closest(EDITED_WHOLE) ?? pointed.closest("[data-l]");
  if (!plan || !inner || inner.matches("header")) return undefined;
  const edited = inner.matches("li > p:first-of-type") ? (inner.closest("li") ?? inner) : inner;
  const block = edited.matches("td, th") ? (edited.closest("tr") ?? edited) : edited;
  const { kind, peers } = peersOf(block);
  const index = peers.findIndex(([first]) => first === linesOf(block)[0]);
  const task = block.matches(".done") ? "done" : "open";
  return { span: spanOf(edited), kind, peers, index, ...(kind === "item" && block.matches(".task") && { task }) };
}
