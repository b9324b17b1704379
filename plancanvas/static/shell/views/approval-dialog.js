/** Asks before an approval of changes or documents that the person has not seen, or with questions open. */

/** @import { Approving } from "../model/verdicts.js" */
/** @import { Stepping } from "../stepping.js" */
/** @import { Timeline } from "./timeline.js" */

import { byId, element, fill, setText } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { obstacleToApproval } from "../model/permissions.js";
import { unansweredQuestions } from "../model/threads.js";
import { doubtAboutApproval, unopenedWithin, unseenWithin } from "../model/unseen.js";
import { showDocument } from "../navigation.js";
import { sendAll } from "../sending.js";
import { memoize, onChange, state, update, watch } from "../store.js";
import { onDeliberatePress } from "./deliberate.js";

// "Approve anyway" is disabled for this long after the dialog opens, and after the plan changes behind it.
const READING_MS = 700;

const WHAT_IT_COVERS = {
  approve: t("unseen.advice"),
  "approve-part": t("part.unseenAdvice"),
  "accept-amendment": t("amendment.unseenAdvice"),
};

/**
 * Returns the next unopened document. Unseen changes come first, since they lead through their documents anyway.
 * @param {Approving} approving
 */
function nextToOpen(approving) {
  return unseenWithin(state, approving)?.length ? undefined : unopenedWithin(state, approving)[0];
}

/** @param {Approving} approving */
function nextToAnswer(approving) {
  return unseenWithin(state, approving)?.length ? undefined : unansweredQuestions(state)[0];
}

/**
 * @param {Stepping} stepping
 * @param {Timeline} timeline
 * @returns {(approving: Approving) => void} Sends the approval, or asks first.
 */
export function startApprovalDialog(stepping, timeline) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("unseen"));
  const anyway = /** @type {HTMLButtonElement} */ (byId("approve-anyway"));
  let timer = 0;

  function disableBriefly() {
    anyway.disabled = true;
    clearTimeout(timer);
    timer = setTimeout(() => (anyway.disabled = false), READING_MS);
  }

  const drawUnopened = memoize((/** @type {string[]} */ paths) =>
    fill(byId("unopened"), t("documents.unopened"), element("ul", {}, ...paths.map((path) => element("li", {}, path)))),
  );

  function draw() {
    const { approving } = state;
    if (!approving) return;
    const unseen = unseenWithin(state, approving);
    const count = unseen?.length ?? 0;
    const unopened = unopenedWithin(state, approving);
    const questions = unansweredQuestions(state).length;
    const asked = questions ? t("unseen.questions", { count: questions }) : "";
    const changed = unseen ? t("unseen.justChanged") : t("unseen.uncounted");
    const otherwise = unopened.length ? t("unseen.unopened", { count: unopened.length }) : asked || changed;
    setText(byId("also-asked"), count || unopened.length ? asked : "");
    setText(byId("unseen-title"), count ? t("unseen.title", { count }) : otherwise);
    byId("unopened").hidden = !unopened.length;
    drawUnopened(unopened);
    const onward = nextToAnswer(approving) ? t("unseen.showQuestion") : t("unseen.goThrough");
    setText(byId("go-through"), nextToOpen(approving) ? t("unseen.openNext") : onward);
    const isAccepting = approving.verdict === "accept-amendment";
    setText(byId("unseen-advice"), WHAT_IT_COVERS[approving.verdict]);
    setText(anyway, isAccepting ? t("amendment.acceptAnyway") : t("unseen.approveAnyway"));
    if (obstacleToApproval(state)) dialog.close();
  }

  dialog.addEventListener("close", () => dialog.open || update({ approving: null }));
  onDeliberatePress(byId("go-through"), () => {
    const { approving } = state;
    if (!approving) return;
    dialog.close();
    update({ approving: null, shown: state.shown && { ...state.shown, isPointedOut: true } });
    const path = nextToOpen(approving);
    const question = nextToAnswer(approving);
    if (path) showDocument(path);
    else if (question) timeline.showThread(question.id, true);
    else stepping.goThroughUnseen(approving);
  });
  onDeliberatePress(anyway, () => {
    const { approving } = state;
    dialog.close();
    if (approving) sendAll(approving);
  });
  onChange(() => state.shown, disableBriefly);
  watch(draw);

  return (approving) => {
    if (!doubtAboutApproval(state, performance.now(), approving)) {
      sendAll(approving);
      return;
    }
    update({ approving });
    disableBriefly();
    dialog.showModal();
  };
}
