/** Asks before a verdict that would go without a comment or an edit that is still a draft. */

/** @import { Verdict } from "../model/verdicts.js" */

import { byId, element, fill, setText } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { editComment } from "../comments.js";
import { localComments, noteOf, saysSomething, suggestionOf } from "../model/comments.js";
import { approves } from "../model/verdicts.js";
import { state, update } from "../store.js";
import { onDeliberatePress } from "./deliberate.js";
import { bodyOf } from "./parts.js";

/** Returns the comments that a verdict would leave out: those that are neither queued nor in the box. */
function leftOut() {
  return localComments(state).filter((each) => saysSomething(each) && !each.queued && each.uid !== state.editing);
}

/** @type {Record<Verdict, string>} */
const WITHOUT_DRAFTS = {
  approve: t("leftOut.approveWithout"),
  "approve-part": t("leftOut.approveWithout"),
  "accept-amendment": t("amendment.acceptWithout"),
  "decline-amendment": t("amendment.declineWithout"),
  "request-changes": t("leftOut.requestWithout"),
};

/** @returns {(verdict: Verdict, goOn: () => void) => void} */
export function startLeftOutDialog() {
  const dialog = /** @type {HTMLDialogElement} */ (byId("left-out"));
  let asked = { verdict: /** @type {Verdict} */ ("request-changes"), goOn: () => {}, drafts: leftOut() };

  onDeliberatePress(byId("leave-out"), () => {
    dialog.close();
    asked.goOn();
  });
  onDeliberatePress(byId("include"), () => {
    dialog.close();
    for (const { uid } of asked.drafts) editComment(uid, { queued: true });
    // An approval with edits covers the edited text, which the person must have on screen first.
    const changesThePlan = approves(asked.verdict) && asked.drafts.some(suggestionOf);
    if (changesThePlan) update({ notice: { text: t("leftOut.editsIncluded"), tone: "info" } });
    else asked.goOn();
  });

  return (verdict, goOn) => {
    const drafts = leftOut();
    if (!drafts.length) return goOn();
    asked = { verdict, goOn, drafts };
    setText(byId("left-out-title"), t("leftOut.title", { count: drafts.length }));
    const bodies = drafts.map((each) => bodyOf({ ...each, text: noteOf(each), suggestion: suggestionOf(each) }));
    fill(byId("left-out-drafts"), ...bodies.map((body) => element("li", { class: "words" }, ...body)));
    setText(byId("leave-out"), WITHOUT_DRAFTS[verdict]);
    dialog.showModal();
  };
}
