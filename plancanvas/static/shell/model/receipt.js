/** Builds the line under Approve, which says what a click would approve. */

/** @import { State } from "./state.js" */

import { t } from "../../common/text.js";
import { shortHash } from "../../common/words.js";
import { unopenedDocuments } from "./documents.js";
import { queuedEdits } from "./edits.js";
import { shownHash, shownRevision } from "./revisions.js";
import { allThreads, numberedComments, unansweredQuestions } from "./threads.js";
import { unseenIds } from "./unseen.js";

/** @param {State} state */
export function receipt(state) {
  const revision = shownRevision(state) ?? 0;
  const isAgain = state.review?.approval.status === "approved";
  const unresolved = allThreads(state).filter((thread) => thread.status !== "resolved");
  const drafts = numberedComments(state).filter(({ comment, number }) => !number && comment.uid !== state.editing);
  const unseen = unseenIds(state)?.length;
  const unopened = unopenedDocuments(state).length;
  const edits = queuedEdits(state).length;
  const questions = unansweredQuestions(state).length;
  const unmade = unresolved.filter(
    ({ root, outcome }) => root.suggestion && root.state !== "queued" && outcome?.name === "nothing",
  );
  const parts = [
    isAgain ? t("receipt.approvesAgain", { revision }) : t("receipt.approves", { revision }),
    edits ? t("receipt.edits", { count: edits }) : shortHash(shownHash(state)),
    questions && t("receipt.questions", { count: questions }),
    unopened && t("receipt.unopened", { count: unopened }),
    unseen && t("receipt.unseen", { count: unseen }),
    unresolved.length && t("receipt.unresolved", { count: unresolved.length }),
    unmade.length && t("receipt.withoutEdits", { count: unmade.length }),
    drafts.length && t("receipt.withoutDrafts", { count: drafts.length }),
  ];
  return parts.filter(Boolean).join(" · ");
}
