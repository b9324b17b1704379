/**
 * Holds a long plan's blocks, or its outline's rows, in bundles. A browser goes through all of an element's children at
 * each paint and each move of the mouse, but can pass over a bundle that is out of sight.
 */

import { arrange, element } from "./dom.js";

export const BUNDLE = ".bundle";
const MAX_LOOSE_BLOCKS = 500;
const BUNDLE_BLOCKS = 60;

/**
 * Makes `blocks` the content of `parent`. A block stays in its bundle, since a block that is moved loses its selection
 * and its scroll position.
 * @param {Element} parent
 * @param {Element[]} blocks
 */
export function arrangeInBundles(parent, blocks) {
  if (blocks.length <= MAX_LOOSE_BLOCKS) return arrange(parent, blocks);
  /** @type {Map<Element, Element[]>} */
  const bundles = new Map();
  /** @type {Element[] | undefined} */
  let current;
  for (const block of blocks) {
    const own = block.parentElement?.matches(BUNDLE) ? block.parentElement : null;
    const starts = own ? !bundles.has(own) : (current?.length ?? BUNDLE_BLOCKS) >= BUNDLE_BLOCKS;
    if (starts || !current) {
      current = [];
      bundles.set(own ?? element("div", { class: "bundle" }), current);
    }
    current.push(block);
  }
  for (const [bundle, members] of bundles) arrange(bundle, members);
  arrange(parent, [...bundles.keys()]);
  const allowSkipping = () => {
    for (const bundle of bundles.keys()) bundle.classList.add("skippable");
  };
  // A browser that cannot hold the text still while guessed heights are corrected lays them all out once.
  if (CSS.supports("overflow-anchor", "auto")) allowSkipping();
  else requestAnimationFrame(() => requestAnimationFrame(allowSkipping));
}

/**
 * Returns whether a block reaches below the top of the window. The blocks of a skipped bundle report wrong positions,
 * so the bundle is asked first.
 * @param {Element} block
 */
export function reachesBelowTop(block) {
  const bundle = block.closest(BUNDLE)?.getBoundingClientRect();
  return (bundle?.bottom ?? 1) > 0 && ((bundle?.top ?? 0) > 0 || block.getBoundingClientRect().bottom > 0);
}
