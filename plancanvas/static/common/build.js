/** Which build of plancanvas served this page, and catching up with another. */

export const PAGE_BUILD = document.documentElement.dataset.build ?? "";

/**
 * Only once for each build, or a cache that keeps serving the old page would make it reload for ever.
 * @param {string} build The daemon's.
 * @returns {boolean} Whether it is reloading.
 */
export function reloadFor(build) {
  if (history.state?.reloadedFor === build) return false;
  // The history entry outlasts a reload, also where storage is switched off.
  history.replaceState({ reloadedFor: build }, "");
  location.reload();
  return true;
}
