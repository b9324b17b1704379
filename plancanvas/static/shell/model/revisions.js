/** Which text is which. A hash names a text; its number is for people, and may start again. */

/** @import { Revision } from "../../common/wire.js" */
/** @import { FramePage, Shown, State } from "./state.js" */

import { IS_CHOSEN, LANGUAGE, LANGUAGE_PARAMETER } from "../../common/language.js";
import { currentDocument, pathOfChange, showsHtml } from "./documents.js";
import { allowedHosts } from "./hosts.js";

const IN_LANGUAGE = `${LANGUAGE_PARAMETER}=${LANGUAGE}`;
/** @type {FramePage} It speaks the browser's language. */
export const READER = { url: "/reader", isOwnPage: false, document: "", sha256: "", assetsVersion: 0 };

const REACTION_MS = 700;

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
export function confirmedShown({ shown, revision, assets, framePage }, sha256, now) {
  const assetsVersion = framePage?.isOwnPage ? framePage.assetsVersion : assets.version;
  if (shown?.sha256 === sha256 && shown.assetsVersion === assetsVersion) {
    return shown.isOnScreen ? shown : { ...shown, isOnScreen: true };
  }
  // Not if the person chose that revision themselves.
  const isNews = shown !== null && revision === null;
  const [changedAt, settled] = isNews ? [now, settledHash(shown, now)] : [Number.NEGATIVE_INFINITY, sha256];
  return { sha256, assetsVersion, settled, isOnScreen: true, changedAt, isPointedOut: false };
}

/**
 * The text that the person had before their eyes when they decided to click, though another has just replaced it.
 * @param {Shown} shown
 * @param {number} now
 */
export function settledHash(shown, now) {
  return now - shown.changedAt < REACTION_MS ? shown.settled : shown.sha256;
}

/**
 * The hashes of the assets on screen. Undefined while an HTML plan is still to load those that have changed.
 * @param {State} state
 */
export function shownAssets({ shown, assets, review }) {
  if (shown?.assetsVersion !== assets.version) return undefined;
  return Object.fromEntries(Object.keys(review?.assets ?? {}).map((path) => [path, assets.hashes[path] ?? ""]));
}

/**
 * Where the change that was last stepped to is among the marks, or -1.
 * @param {State} state
 */
export function steppedIndex(state) {
  return currentMarks(state)?.changes.findIndex((change) => change.id === state.stepped?.id) ?? -1;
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
export function wantedFramePage(state) {
  const { review, plan, mode, assets } = state;
  if (showsHtml(state) && !plan) return null;
  // A page gets its policy when it loads. With the allowed hosts in its address, it loads again when they change.
  const allowed = allowedHosts(state);
  const hosts = allowed.map((origin) => `&host=${encodeURIComponent(origin)}`).join("");
  if (!review || !plan || !showsHtml(state) || mode !== "plan") {
    if (review && state.requestedHosts.some((origin) => allowed.includes(origin))) {
      return { ...READER, url: `${review.folderUrl.replace("/plan/", "/reader/")}?${IN_LANGUAGE}${hosts}` };
    }
    return IS_CHOSEN ? { ...READER, url: `${READER.url}?${IN_LANGUAGE}` } : READER;
  }
  const document = currentDocument(state)?.path ?? "";
  const name = document ? document.split("/").map(encodeURIComponent).join("/") : review.pageName;
  const url = `${review.folderUrl}${name}?sha256=${plan.sha256}&assets=${assets.version}&${IN_LANGUAGE}${hosts}`;
  return { url, isOwnPage: true, document, sha256: plan.sha256, assetsVersion: assets.version };
}

/**
 * The changes that the frame is told of: those in the document that it shows.
 * @param {State} state
 */
export function changesInDocument(state) {
  const path = currentDocument(state)?.path ?? "";
  return currentMarks(state)?.changes.filter((change) => pathOfChange(state.plan, change) === path) ?? [];
}

/**
 * An HTML plan's own page cannot take insertions, but its text can.
 * @param {State} state
 */
export function modeForWords(state) {
  return showsHtml(state) && state.mode === "plan" ? "text" : state.mode;
}
