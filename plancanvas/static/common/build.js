/** Names the build of plancanvas that served this page, and reloads the page when the daemon is of another build. */

export const PAGE_BUILD = document.documentElement.dataset.build ?? "";

/**
 * Reloads the page, but only once for each build. Otherwise a cache that keeps serving the old page would make it
 * reload for ever.
 * @param {string} build The daemon's build.
 * @returns {boolean} Whether the page is reloading.
 */
export function reloadFor(build) {
  if (history.state?.reloadedFor === build) return false;
  // The history entry outlasts a reload, also where storage is switched off.
  history.replaceState({ reloadedFor: build }, "");
  location.reload();
  return true;
}
