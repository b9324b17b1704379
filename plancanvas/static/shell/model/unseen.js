/** Tracks the changes that have not been on screen, and decides whether Approve must ask first. */

/** @import { State } from "./state.js" */

import { unopenedDocuments } from "./documents.js";
import { hasHiddenWords } from "./hidden-words.js";
import { currentMarks, shownHash, showsOldRevision } from "./revisions.js";
import { unansweredQuestions } from "./threads.js";

const JUST_CHANGED_MS = 2000;

/**
 * @param {State} state
 * @returns {string[] | null} Null until the daemon has listed the unseen changes for exactly the text and assets on
 *   screen.
 */
export function unseenIds(state) {
  const { round, viewed, assets } = state;
  if (!round || round.sha256 !== shownHash(state)) return null;
  if (Object.entries(round.assets).some(([path, sha256]) => (assets.hashes[path] ?? sha256) !== sha256)) return null;
  return round.unseen.filter((id) => !viewed.has(id));
}

/**
 * Returns the ids of the unseen changes that count as seen once they are on screen. The others need Show words.
 * @param {State} state
 */
export function readableUnseenIds(state) {
  const unseen = new Set(unseenIds(state));
  const changes = currentMarks(state)?.changes ?? [];
  return changes.filter((change) => unseen.has(change.id) && !hasHiddenWords(state, change)).map(({ id }) => id);
}

/**
 * Returns the ids of the marks to draw as seen. Only the newest revision's changes since the last reading are tracked,
 * so no mark of another comparison is among them.
 * @param {State} state
 * @returns {string[] | null} Null while that is not known.
 */
export function seenIds(state) {
  if (state.base !== null || showsOldRevision(state)) return [];
  const [marks, unseen] = [currentMarks(state), unseenIds(state)];
  if (!marks || !unseen) return null;
  const left = new Set(unseen);
  return marks.changes.map(({ id }) => id).filter((id) => !left.has(id));
}

/**
 * Returns why Approve asks first, or null if it does not.
 * @param {State} state
 * @param {number} now
 * @returns {{unseen: number} | null} If `unseen` is 0, a document is unopened, a question is open, or the plan
 *   has only just changed.
 */
export function doubtAboutApproval(state, now) {
  const { shown, revisions } = state;
  const unseen = unseenIds(state);
  if (unseen?.length) return { unseen: unseen.length };
  if (unopenedDocuments(state).length || unansweredQuestions(state).length) return { unseen: 0 };
  if (!shown) return null;
  const isUncounted = unseen === null && (revisions.size > 1 || Number.isFinite(shown.changedAt));
  const isJustChanged = now - shown.changedAt < JUST_CHANGED_MS;
  return (isUncounted || isJustChanged) && !shown.isPointedOut ? { unseen: 0 } : null;
}
