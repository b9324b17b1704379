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
  const hasFrameLeftPlan = state.frameProblem?.left;
  if (!review || !plan || !shownHash(state) || state.connection !== "open" || hasFrameLeftPlan) return "";
  // The shell has a text that the frame has not drawn. Chromium runs the frames of all reviews in one process, which an
  // HTML plan's script can keep busy.
  if (shownHash(state) !== plan.sha256) return t("lag.frame");
  // The daemon has yet to send the revision that the person chose, or else the newest.
  const wanted = state.revision ?? review.revision;
  if (revisions.get(wanted)?.sha256 !== plan.sha256) return t("lag.revision", { revision: wanted });
  // The text is there, but its marks or the outcomes of its comments are not.
  const isCompared = currentMarks(state) && round?.sha256 === revisions.get(review.revision)?.sha256;
  return isCompared || review.revision === 1 ? "" : t("lag.marks");
}
