/** Brings a change into view, and tells the shell which have been there long enough to be seen. */

/** @import { Place } from "./change-places.js" */
/** @import { Surface } from "./surface.js" */

import { extentOf, placeOf, spotsOf } from "./change-places.js";
import { on, tell } from "./channel.js";
import { reveal } from "./scrolling.js";

const LOOK_MS = 250;
// In view at so many looks in a row, so that scrolling past does not count.
const LOOKS_NEEDED = 3;
// Of a change that is taller than this share of the window, that much must show.
const TALL_SHARE = 0.4;
const SLACK_PIXELS = 4;

/** @param {{top: number, bottom: number} | null} box */
function isInWindow(box) {
  if (!box) return false;
  const shown = Math.min(box.bottom, innerHeight) - Math.max(box.top, 0);
  return shown >= Math.min(box.bottom - box.top, TALL_SHARE * innerHeight) - SLACK_PIXELS;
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
  /** @type {Map<Place, {spots: Element[], looks: Map<Element | null, number>}>} */
  let watched = new Map();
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
   * Each edited spot must have had its turn. Null stands for the change as a whole.
   * @param {Place} place
   */
  function hasBeenSeen(place) {
    if (!place.elements.some((element) => unclipped.has(element))) {
      for (const [part, count] of watched.get(place)?.looks ?? []) {
        if (count < LOOKS_NEEDED) watched.get(place)?.looks.delete(part);
      }
      return false;
    }
    const { spots, looks } = watched.get(place) ?? { spots: spotsOf(surface, place), looks: new Map() };
    watched.set(place, { spots, looks });
    for (const spot of spots) clipping.observe(spot);
    const parts = spots.length ? spots : [null];
    for (const part of parts) {
      const shows = part
        ? unclipped.has(part) && isInWindow(part.getBoundingClientRect())
        : isInWindow(extentOf(place));
      const count = looks.get(part) ?? 0;
      looks.set(part, shows || count >= LOOKS_NEEDED ? count + 1 : 0);
    }
    return parts.every((part) => looks.get(part) >= LOOKS_NEEDED);
  }

  setInterval(() => {
    if (!unseen.size || document.visibilityState !== "visible") return;
    const seen = places.filter((place) => unseen.has(place.change.id) && hasBeenSeen(place));
    report(seen.map((place) => place.change.id));
  }, LOOK_MS);

  /** @param {Place[]} next */
  function watch(next) {
    places = next;
    watched = new Map();
    clipping.disconnect();
    unclipped.clear();
    for (const element of places.flatMap((place) => place.elements)) clipping.observe(element);
  }

  /** @param {Place} place */
  function bringIntoView(place) {
    const [first] = place.elements;
    // First the whole, which opens the folds that hide its words.
    reveal(first);
    const [spot] = spotsOf(surface, place);
    reveal(spot);
    const extent = extentOf(place);
    if (!first || !extent) return false;
    moveCursor(first);
    if (!spot && !isInWindow(extent)) scrollBy({ top: extent.top - innerHeight / 3, behavior: "instant" });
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
    else if (spotsOf(surface, place).every((spot) => isInWindow(spot.getBoundingClientRect()))) {
      report([place.change.id].filter((id) => unseen.has(id)));
    }
  });
}
