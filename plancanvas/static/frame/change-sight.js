/** Brings a change into view, and tells the shell which have been there long enough to be seen. */

/** @import { Place } from "./change-places.js" */
/** @import { Surface } from "./surface.js" */

import { extentOf, placeOf, spotsOf } from "./change-places.js";
import { on, tell } from "./channel.js";
import { isOnScreen, showsBetween } from "./on-screen.js";
import { reveal } from "./scrolling.js";

const LOOK_MS = 250;
// In view at so many looks in a row, so that scrolling past does not count.
const LOOKS_NEEDED = 3;

/** @param {Place} place */
function isInWindow(place) {
  const extent = extentOf(place);
  return extent !== null && showsBetween(extent.top, extent.bottom, 0, innerHeight);
}

/**
 * @param {Surface} surface
 * @param {(stop: Element) => void} moveCursor
 */
export function startChangeSight(surface, moveCursor) {
  /** @type {Place[]} */
  let places = [];
  /** @type {Set<string>} */
  let unseen = new Set();
  /** @type {Map<Place, number[]>} For each edited spot, or else for the change as a whole. */
  let looks = new Map();
  /** @type {Set<Element>} Those that no scrolling box, in the plan or around it, cuts off. */
  const unclipped = new Set();
  const clipping = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) unclipped[isIntersecting ? "add" : "delete"](target);
  });

  /** @param {string[]} ids */
  function report(ids) {
    for (const id of ids) unseen.delete(id);
    if (ids.length) tell({ type: "viewed", sha256: surface.sha256(), ids });
  }

  /**
   * @param {Place} place
   * @param {number} worth How many looks this one counts for.
   * @returns {boolean} Whether each spot has had its turn.
   */
  function look(place, worth) {
    const spots = spotsOf(surface, place);
    const showing = spots.length ? spots.map(isOnScreen) : [isInWindow(place)];
    const counts = showing.map((shows, index) => {
      const count = looks.get(place)?.[index] ?? 0;
      return shows || count >= LOOKS_NEEDED ? count + worth : 0;
    });
    looks.set(place, counts);
    return counts.every((count) => count >= LOOKS_NEEDED);
  }

  /** @param {Place} place */
  function hasBeenSeen(place) {
    if (place.elements.some((element) => unclipped.has(element))) return look(place, 1);
    const finished = (looks.get(place) ?? []).map((count) => (count < LOOKS_NEEDED ? 0 : count));
    looks.set(place, finished);
    return false;
  }

  setInterval(() => {
    if (!unseen.size || document.visibilityState !== "visible") return;
    const seen = places.filter((place) => unseen.has(place.change.id) && hasBeenSeen(place));
    report(seen.map((place) => place.change.id));
  }, LOOK_MS);

  /** @param {Place[]} next */
  function watch(next) {
    places = next;
    looks = new Map();
    clipping.disconnect();
    unclipped.clear();
    for (const element of places.flatMap((place) => place.elements)) clipping.observe(element);
  }

  /**
   * Its first spot that has not been seen.
   * @param {Place} place
   */
  function bringIntoView(place) {
    const [first] = place.elements;
    // First the whole, which opens the folds that hide its words.
    reveal(first);
    if (!first || !extentOf(place)) return false;
    moveCursor(first);
    const spots = spotsOf(surface, place);
    const spot = spots.find((_, index) => (looks.get(place)?.[index] ?? 0) < LOOKS_NEEDED) ?? spots[0];
    reveal(spot);
    if (spot) return isOnScreen(spot);
    if (!isInWindow(place)) scrollBy({ top: (extentOf(place)?.top ?? 0) - innerHeight / 3, behavior: "instant" });
    return true;
  }

  on("plan", () => watch([]));
  on("changes", ({ changes }) => watch(changes.map((change) => placeOf(surface, change))));
  on("unseen", ({ ids }) => {
    unseen = new Set(ids);
  });
  on("reveal-change", ({ index }) => {
    const place = places[index];
    if (!place) return;
    if (!bringIntoView(place)) tell({ type: "not-revealed", index });
    else if (!unseen.has(place.change.id)) return;
    else if (look(place, LOOKS_NEEDED) || !spotsOf(surface, place).length) report([place.change.id]);
    else tell({ type: "partly-revealed", index });
  });
}
