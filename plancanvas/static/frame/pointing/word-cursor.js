/** Selects words by the arrow keys, in the block that the keyboard is on. */

import { wordSegmenter } from "../../common/unspaced.js";
import { reveal } from "../scrolling.js";
import { ADDED, textNodesIn } from "../surfaces/surface.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, ArrowLeft: -1 };

/** @param {Element} block */
function wordsIn(block) {
  const nodes = textNodesIn(block).filter((node) => !node.parentElement?.closest(ADDED));
  return nodes.flatMap((node) =>
    [...wordSegmenter().segment(node.data)]
      .filter(({ segment }) => segment.trim())
      .map(({ index, segment }) => ({ node, start: index, end: index + segment.length })),
  );
}

/** @param {() => Element | null} focusedBlock */
export function startWordCursor(focusedBlock) {
  /** @type {{block: Element, from: number, to: number} | null} */
  let held = null;

  addEventListener("keydown", (event) => {
    const [by, block, selection] = [STEPS[event.key], focusedBlock(), getSelection()];
    if (!by || !block || !selection || event.altKey || event.ctrlKey || event.metaKey) return;
    const words = wordsIn(block);
    const before = held?.block === block && !selection.isCollapsed ? held : null;
    const startingWord = by > 0 ? 0 : words.length - 1;
    const to = Math.min(Math.max(before ? before.to + by : startingWord, 0), words.length - 1);
    held = { block, from: before && event.shiftKey ? before.from : to, to };
    const [first, last] = [words[Math.min(held.from, to)], words[Math.max(held.from, to)]];
    if (!first || !last) return;
    event.preventDefault();
    selection.setBaseAndExtent(first.node, first.start, last.node, last.end);
    reveal(selection.getRangeAt(0));
  });
}
