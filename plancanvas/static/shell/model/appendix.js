/**
 * Builds the text that is printed after the plan: the comments, if the person wants them, and the approval's receipt.
 */

/** @import { State } from "./state.js" */

import { LOCALE } from "../../common/language.js";
import { t } from "../../common/text.js";
import { shownHash, shownRevision } from "./revisions.js";
import { allThreads } from "./threads.js";

/** @param {State} state */
function receiptOf(state) {
  const { approval, file = "" } = state.review ?? {};
  const shown = t("print.shown", { file, revision: shownRevision(state) ?? 0, hash: shownHash(state) ?? "" });
  const verdict = [...state.messages.values()].findLast((message) => message.verdict === "approve");
  if (!approval?.approvedSha256 || !verdict) return [shown, t("print.unapproved")];
  const at = new Date(verdict.at).toLocaleString(LOCALE, { dateStyle: "long", timeStyle: "long" });
  const given = t("print.approved", { revision: approval.approvedRevision ?? 0, hash: approval.approvedSha256, at });
  const isLatest = shownRevision(state) === state.review?.revision;
  const covers = shownHash(state) === approval.approvedSha256 || (approval.status === "approved" && isLatest);
  return covers ? [shown, given] : [shown, given, t("print.departs")];
}

/**
 * @param {State} state
 * @returns {string[]} The appendix's paragraphs.
 */
export function appendix(state) {
  const threads = (state.printsComments ? allThreads(state) : []).map(({ root, replies, number }) => {
    const said = [root, ...replies].map(({ fromAgent, text, suggestion }) => {
      const words = suggestion ? t("suggestion.inWords", { ...suggestion, note: text }).trim() : text;
      return fromAgent ? t("print.fromAgent", { words }) : t("print.fromYou", { words });
    });
    return [t("print.thread", { number, words: root.anchor?.snippet ?? "" }), ...said].join("\n");
  });
  return [...threads, receiptOf(state).join("\n")];
}
