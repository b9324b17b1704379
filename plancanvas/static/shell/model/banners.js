/** Chooses the banners over the plan, and the placeholder that is shown while there is no plan. */

/** @import { Review } from "../../common/wire.js" */
/** @import { State } from "./state.js" */

import { listOf, t } from "../../common/text.js";
import { shortHash } from "../../common/words.js";
import { shortText } from "./anchors.js";
import { currentDocument } from "./documents.js";
import { errorMessage } from "./error-messages.js";
import { heldHosts } from "./hosts.js";
import { canWithdraw, isWaiting } from "./permissions.js";
import { currentMarks, showsOldRevision } from "./revisions.js";

/** @typedef {"showLatest" | "showAgain" | "showDifference" | "showAmendment" | "withdraw" | "dismiss" | "dismissLink" | "openLink"} Action */
/** @typedef {{tone: "info" | "good" | "warn", text: string, actions: Action[], isAmendment?: boolean}} Banner */

/**
 * @param {Banner["tone"]} tone
 * @param {string} text
 * @param {Action[]} actions
 * @returns {Banner}
 */
function banner(tone, text, ...actions) {
  return { tone, text, actions };
}

// The outline shows which sections are approved, so the banner names only a few.
const MAX_NAMED_SECTIONS = 4;

/** @param {Review["approval"]} approval */
function whatWasApproved({ approvedRevision = 0, approvedSha256, editCount = 0, sections = [] }) {
  if (sections.length > MAX_NAMED_SECTIONS) return t("part.givenMany", { count: sections.length });
  if (sections.length) return t("part.given", { sections: listOf(sections) });
  const approved = { revision: approvedRevision, hash: shortHash(approvedSha256), count: editCount };
  return editCount ? t("banner.approvedWithEdits", approved) : t("banner.approved", approved);
}

/**
 * @param {State} state
 * @param {Review} review
 */
function approvalBanner(state, { approval, canApprove, verdictLost, problem, changedFiles, stage, progress }) {
  if (verdictLost) return banner("warn", t("banner.verdictLost"));
  const isSendingBlocked = state.connection !== "open" || state.notice?.lastsUntilSent;
  if ((approval.holds || approval.amendment) && isSendingBlocked && isWaiting(state, "request-changes")) {
    return banner("warn", t("banner.withdrawalUnsent"));
  }
  const approved = { revision: approval.approvedRevision ?? 0, hash: shortHash(approval.approvedSha256) };
  /** @type {Action[]} */
  const withdraw = canWithdraw(state) ? ["withdraw"] : [];
  const given = whatWasApproved(approval);
  if (approval.awaitsEdits) return banner("good", t("banner.awaitsEdits", { given }), ...withdraw);
  if (approval.holds) return banner("good", given, ...withdraw);
  if (approval.amendment) {
    const title = progress?.hasOnlyNotes ? t("amendment.onlyNotes") : t("amendment.title");
    const text = approval.amendment.isDeclined ? t("amendment.declined") : title;
    const isOtherComparison = state.base !== null || showsOldRevision(state);
    /** @type {Action[]} */
    const actions = isOtherComparison ? ["showAmendment", ...withdraw] : withdraw;
    return { ...banner("info", text, ...actions), isAmendment: true };
  }
  if (approval.status === "changed") {
    const paths = listOf(changedFiles);
    const reason = paths ? t("banner.departsIn", { ...approved, paths }) : t("banner.departs", approved);
    // While the approval stands, the edit is still being compared, and may turn out to need no new approval.
    const isVoid = stage === "review";
    const text = isVoid && canApprove && !problem ? t("banner.thenApproveAgain", { reason }) : reason;
    return banner("warn", text, "showDifference", ...withdraw);
  }
  const lastVerdict = [...state.messages.values()].findLast((message) => message.kind === "verdict");
  if (!lastVerdict?.lapsed || !canApprove) return null;
  return banner("warn", t("banner.thenApproveAgain", { reason: t("banner.lapsed") }));
}

/** @param {string} address */
function linkBanner(address) {
  return banner("info", t("link.offered", { address: shortText(address) }), "openLink", "dismissLink");
}

/**
 * @param {State} state
 * @returns {Banner[]}
 */
export function banners(state) {
  const { review, plan, frameProblem, connection } = state;
  if (connection === "gone" && plan) return [banner("warn", t("banner.gone"))];
  if (connection === "wrong-link" && plan) return [banner("warn", t("banner.wrongLink"))];
  if (connection === "refused" && plan) return [banner("warn", t("error.forbidden"))];
  if (!review) return [];
  const numbers = { shown: state.revision ?? 0, latest: review.revision };
  const marked = currentMarks(state)?.changes.map((change) => change.asset) ?? [];
  const assets = new Set([...marked.filter(Boolean), ...review.changedAssets]);
  // While requests are held, the banner that names their hosts explains what else has failed.
  const hasNoHeldHosts = heldHosts(state).length === 0;
  const possible = [
    state.isStuckBehind ? banner("info", t("banner.behind")) : null,
    review.canWrite ? null : banner("info", t("banner.ended")),
    review.movedFrom ? banner("info", t("banner.moved", { from: review.movedFrom, to: review.file })) : null,
    review.problem && banner("warn", t("banner.problem", { error: errorMessage(review.problem) })),
    showsOldRevision(state) ? banner("info", t("banner.oldRevision", numbers), "showLatest") : null,
    currentDocument(state)?.isUnformatted ? banner("info", t("banner.unformatted")) : null,
    review.unshownFiles.length ? banner("warn", t("banner.unshown", { paths: listOf(review.unshownFiles) })) : null,
    state.linkProblem ? banner("info", state.linkProblem, "dismissLink") : null,
    state.offeredLink ? linkBanner(state.offeredLink) : null,
    frameProblem?.left ? banner("warn", t("banner.frameLeft"), "showAgain") : null,
    hasNoHeldHosts && frameProblem && !frameProblem.left
      ? banner("warn", t("banner.scriptFailed", { error: frameProblem.error }), "dismiss")
      : null,
    hasNoHeldHosts && state.notLoaded.length
      ? banner("warn", t("banner.notLoaded", { paths: listOf(state.notLoaded) }))
      : null,
    assets.size ? banner("info", t("banner.assets", { paths: listOf([...assets]) })) : null,
    approvalBanner(state, review),
  ];
  return possible.filter((each) => each !== null);
}

/**
 * Returns what to show in the plan's place while the plan is not on screen.
 * @param {State} state
 * @returns {{title?: string, text: string, canRetry?: boolean, isLoading?: boolean}}
 */
export function placeholder({ connection, frameFailure, review }) {
  if (connection === "wrong-link") return { title: t("placeholder.wrongLink"), text: t("placeholder.wrongLinkAdvice") };
  if (connection === "gone") return { title: t("placeholder.gone"), text: t("placeholder.goneAdvice") };
  if (connection === "refused") return { title: t("placeholder.lost"), text: t("error.forbidden") };
  if (connection === "lost") return { title: t("placeholder.lost"), text: t("placeholder.lostAdvice") };
  const reason = frameFailure ?? (review?.problem && errorMessage(review.problem));
  if (!reason) return { text: t("placeholder.loading"), isLoading: true };
  return { title: t("placeholder.failed"), text: reason, canRetry: frameFailure !== null };
}
