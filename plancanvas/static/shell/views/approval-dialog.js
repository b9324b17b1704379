/** Asks before an approval of changes or documents that the person has not seen, or with questions open. */

/** @import { Stepping } from "../stepping.js" */
/** @import { Timeline } from "./timeline.js" */

import { byId, element, fill, setText } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { unopenedDocuments } from "../model/documents.js";
import { obstacleToApproval } from "../model/permissions.js";
import { unansweredQuestions } from "../model/threads.js";
import { doubtAboutApproval, unseenIds } from "../model/unseen.js";
import { showDocument } from "../navigation.js";
import { sendAll } from "../sending.js";
import { memoize, onChange, state, update, watch } from "../store.js";
import { onDeliberatePress } from "./deliberate.js";

// "Approve anyway" is disabled for this long after the dialog opens, and after the plan changes behind it.
const READING_MS = 700;

/** Returns the next unopened document. Unseen changes come first, since they lead through their documents anyway. */
function nextToOpen() {
  return unseenIds(state)?.length ? undefined : unopenedDocuments(state)[0];
}

function nextToAnswer() {
  return unseenIds(state)?.length ? undefined : unansweredQuestions(state)[0];
}

/**
 * @param {Stepping} stepping
 * @param {Timeline} timeline
 * @returns {() => void} The action of the Approve button.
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
    const unseen = unseenIds(state);
    const count = unseen?.length ?? 0;
    const unopened = unopenedDocuments(state);
    const questions = unansweredQuestions(state).length;
    const asked = questions ? t("unseen.questions", { count: questions }) : "";
    const changed = unseen ? t("unseen.justChanged") : t("unseen.uncounted");
    const otherwise = unopened.length ? t("unseen.unopened", { count: unopened.length }) : asked || changed;
    setText(byId("also-asked"), count || unopened.length ? asked : "");
    setText(byId("unseen-title"), count ? t("unseen.title", { count }) : otherwise);
    byId("unopened").hidden = !unopened.length;
    drawUnopened(unopened);
    const onward = nextToAnswer() ? t("unseen.showQuestion") : t("unseen.goThrough");
    setText(byId("go-through"), nextToOpen() ? t("unseen.openNext") : onward);
    if (obstacleToApproval(state) && dialog.open) dialog.close();
  }

  dialog.addEventListener("close", () => update({ isAskingToApprove: false }));
  onDeliberatePress(byId("go-through"), () => {
    dialog.close();
    update({ isAskingToApprove: false, shown: state.shown && { ...state.shown, isPointedOut: true } });
    const path = nextToOpen();
    const question = nextToAnswer();
    if (path) showDocument(path);
    else if (question) timeline.showThread(question.id, true);
    else stepping.goThroughUnseen();
  });
  onDeliberatePress(anyway, () => {
    dialog.close();
    sendAll({ verdict: "approve" });
  });
  onChange(() => state.shown, disableBriefly);
  watch(draw);

  return () => {
    if (!doubtAboutApproval(state, performance.now())) {
      sendAll({ verdict: "approve" });
      return;
    }
    update({ isAskingToApprove: true });
    disableBriefly();
    dialog.showModal();
  };
}
