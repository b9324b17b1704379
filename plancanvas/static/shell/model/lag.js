/** Says what the page is still waiting for, where it would otherwise look finished. */

/** @import { State } from "./state.js" */

import { t } from "../../common/text.js";
import { currentMarks, shownHash } from "./revisions.js";

/**
 * @param {State} state
 * @returns {string} The note to show. It is empty if nothing is awaited, or if the page says why in another way.
 */
export function lagOf(state) {
  const { review, plan, round, revisions } = state;
  if (!review || !plan || !shownHash(state) || state.connection !== "open" || state.frameProblem?.left) return "";
  // Chromium runs the frames of all reviews in one process, which an HTML plan's script can keep busy.
  if (shownHash(state) !== plan.sha256) return t("lag.frame");
  const wanted = state.revision ?? review.revision;
  if (revisions.get(wanted)?.sha256 !== plan.sha256) return t("lag.revision", { revision: wanted });
  const isCompared = currentMarks(state) && round?.sha256 === revisions.get(review.revision)?.sha256;
  return isCompared || review.revision === 1 ? "" : t("lag.marks");
}
