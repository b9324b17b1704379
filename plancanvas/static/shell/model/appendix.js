/**
 * Builds the text that is printed after the plan: the comments, if the person wants them, the amendments, and the
 * approval's receipt.
 */

/** @import { Message } from "../../common/types.js" */
/** @import { State } from "./state.js" */

import { LOCALE } from "../../common/language.js";
import { listOf, t } from "../../common/text.js";
import { changedIn, isApproval } from "./decisions.js";
import { shownHash, shownRevision } from "./revisions.js";
import { allThreads } from "./threads.js";

/** @param {string} stamp */
function longTime(stamp) {
  return new Date(stamp).toLocaleString(LOCALE, { dateStyle: "long", timeStyle: "long" });
}

/**
 * Returns what the message did to an approved plan, or "" if nothing.
 * @param {Message} message
 */
function eventOf({ isReason, text, amends, lapsed, declinesAmendment, declinedSections, removedCondition }) {
  if (isReason) return t("print.reason", { text });
  if (amends && !lapsed) return t("print.accepted", { sections: changedIn(amends).join("") });
  if (declinesAmendment) return t("print.declined", { sections: changedIn(declinedSections).join("") });
  return removedCondition ? t("print.removed", { text: removedCondition }) : "";
}

/** @param {State} state */
function eventsOf({ messages }) {
  return [...messages.values()].flatMap((message) => {
    const what = eventOf(message).trim();
    return what ? t("print.event", { at: longTime(message.at), what }) : [];
  });
}

/** @param {State} state */
function receiptOf(state) {
  const { approval, file = "" } = state.review ?? {};
  const shown = t("print.shown", { file, revision: shownRevision(state) ?? 0, hash: shownHash(state) ?? "" });
  const verdict = [...state.messages.values()].findLast(isApproval);
  if (!approval?.approvedSha256 || !verdict) return [shown, t("print.unapproved")];
  const at = longTime(verdict.at);
  const given = t("print.approved", { revision: approval.approvedRevision ?? 0, hash: approval.approvedSha256, at });
  const isLatest = shownRevision(state) === state.review?.revision;
  const isUnchanged = approval.status === "approved" || approval.status === "partly-approved";
  const covers = shownHash(state) === approval.approvedSha256 || (isUnchanged && isLatest);
  const { sections = [], conditions = [] } = approval;
  return [
    shown,
    given,
    ...(sections.length ? [t("print.sections", { sections: listOf(sections) })] : []),
    ...conditions.map(({ text }) => t("print.condition", { text })),
    ...(covers ? [] : [t("print.departs")]),
  ];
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
  return [...threads, eventsOf(state).join("\n"), receiptOf(state).join("\n")].filter(Boolean);
}
