/** Binary search in a sorted list. */

/**
 * Returns the first index for which `isReached` holds, given that it holds from there on.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} isReached
 */
export function firstReached(items, isReached) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isReached(/** @type {T} */ (items[middle]))) high = middle;
    else low = middle + 1;
  }
  return low;
}
