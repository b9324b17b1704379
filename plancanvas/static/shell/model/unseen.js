/** The changes that have not been on screen, and what Approve makes of them. */

/** @import { State } from "./state.js" */

import { unopenedDocuments } from "./documents.js";
import { hasHiddenWords } from "./hidden-words.js";
import { currentMarks, shownHash, showsOldRevision } from "./revisions.js";
import { unansweredQuestions } from "./threads.js";

const JUST_CHANGED_MS = 2000;

/**
 * @param {State} state
 * @returns {string[] | null} Null until the daemon has said it of the very text and assets on screen.
 */
export function unseenIds(state) {
  const { round, viewed, assets } = state;
  if (!round || round.sha256 !== shownHash(state)) return null;
  if (Object.entries(round.assets).some(([path, sha256]) => (assets.hashes[path] ?? sha256) !== sha256)) return null;
  return round.unseen.filter((id) => !viewed.has(id));
}

/**
 * The unseen changes that being on screen can make seen. The others wait for Show words.
 * @param {State} state
 */
export function readableUnseenIds(state) {
  const unseen = new Set(unseenIds(state));
  const changes = currentMarks(state)?.changes ?? [];
  return changes.filter((change) => unseen.has(change.id) && !hasHiddenWords(state, change)).map(({ id }) => id);
}

/**
 * The marks to draw as seen. Sight is followed only for the newest revision's changes since the last reading, so no
 * mark of another comparison is among them.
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
 * Why Approve asks first, if it does.
 * @param {State} state
 * @param {number} now
 * @returns {{unseen: number} | null} With none unseen, a document is unopened, a question is open, or the plan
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
