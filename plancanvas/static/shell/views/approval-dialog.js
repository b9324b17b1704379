/** Asks before an approval of changes that the person has not seen. */

/** @import { Stepping } from "../stepping.js" */

import { byId, setText } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { obstacleToApproval } from "../model/permissions.js";
import { doubtAboutApproval, unseenIds } from "../model/unseen.js";
import { sendAll } from "../sending.js";
import { state, update, watch } from "../store.js";
import { onDeliberatePress } from "./deliberate.js";

// After it opens, and after the plan changes behind it.
const READING_MS = 700;

/**
 * @param {Stepping} stepping
 * @returns {() => void} What Approve does.
 */
export function startApprovalDialog(stepping) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("unseen"));
  const anyway = /** @type {HTMLButtonElement} */ (byId("approve-anyway"));
  let timer = 0;

  function holdBack() {
    anyway.disabled = true;
    clearTimeout(timer);
    timer = setTimeout(() => (anyway.disabled = false), READING_MS);
  }

  function draw() {
    const count = unseenIds(state)?.length ?? 0;
    setText(byId("unseen-title"), count ? t("unseen.title", { count }) : t("unseen.justChanged"));
    if (dialog.open && obstacleToApproval(state)) dialog.close();
  }

  dialog.addEventListener("close", () => update({ isAskingToApprove: false }));
  onDeliberatePress(byId("go-through"), () => {
    dialog.close();
    update({ isAskingToApprove: false, shown: state.shown && { ...state.shown, isPointedOut: true } });
    stepping.goThroughUnseen();
  });
  onDeliberatePress(anyway, () => {
    dialog.close();
    sendAll({ verdict: "approve" });
  });
  watch(["shown"], holdBack);
  watch(["round", "shown", "viewed", "review"], draw);

  return () => {
    if (!doubtAboutApproval(state, performance.now())) {
      sendAll({ verdict: "approve" });
      return;
    }
    update({ isAskingToApprove: true });
    holdBack();
    dialog.showModal();
  };
}
