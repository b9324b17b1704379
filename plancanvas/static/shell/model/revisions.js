/** Which text is which. A hash names a text; its number is for people, and may start again. */

/** @import { Revision } from "../../common/wire.js" */
/** @import { FramePage, Shown, State } from "./state.js" */

/**
 * The number that a text has now, if the daemon knows it.
 * @param {Map<number, Revision>} revisions
 * @param {string | undefined} sha256
 * @param {number} [preferred] An edit that was undone leaves one text with two numbers.
 */
export function numberOf(revisions, sha256, preferred = 0) {
  if (sha256 && revisions.get(preferred)?.sha256 === sha256) return preferred;
  return [...revisions.values()].findLast((revision) => revision.sha256 === sha256)?.number;
}

/** @param {State} state */
export function shownHash({ shown }) {
  return shown?.isOnScreen ? shown.sha256 : undefined;
}

/** @param {State} state */
export function shownRevision(state) {
  return numberOf(state.revisions, shownHash(state), state.plan?.revision);
}

/**
 * @param {State} state
 * @param {string} sha256 What the frame has confirmed.
 * @param {number} now
 * @returns {Shown}
 */
export function confirmedShown({ shown, revision }, sha256, now) {
  if (shown?.sha256 === sha256) return shown.isOnScreen ? shown : { ...shown, isOnScreen: true };
  // Not if the person chose that revision themselves.
  const isNews = shown !== null && revision === null;
  return { sha256, isOnScreen: true, changedAt: isNews ? now : Number.NEGATIVE_INFINITY, isPointedOut: false };
}

/** @param {State} state */
export function showsOldRevision({ revision, review }) {
  return revision !== null && review !== null && revision < review.revision;
}

/**
 * The marks, once they are those of the plan on screen.
 * @param {State} state
 */
export function currentMarks({ marks, plan }) {
  return marks?.sha256 === plan?.sha256 ? marks : null;
}

/**
 * What the frame should hold: an HTML plan's own page, or our reader. Null until that is known.
 * @param {State} state
 * @returns {FramePage | null}
 */
export function wantedFramePage({ review, plan, mode }) {
  if (!review || (review.format === "html" && !plan)) return null;
  if (!plan || review.format !== "html" || mode !== "plan") {
    return { url: review.folderUrl, isOwnPage: false, sha256: "" };
  }
  const url = `${review.folderUrl}${review.pageName}?sha256=${plan.sha256}&assets=${review.assetsVersion}`;
  return { url, isOwnPage: true, sha256: plan.sha256 };
}

/**
 * An HTML plan's own page cannot take insertions, but its text can.
 * @param {State} state
 */
export function modeForWords({ review, mode }) {
  return review?.format === "html" && mode === "plan" ? "text" : mode;
}
