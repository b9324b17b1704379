/** Puts into words the outcome that the daemon has found for each comment (see `review/outcomes.py`). */

/** @import { State } from "./state.js" */
/** @import { Thread } from "./threads.js" */

import { listOf, t } from "../../common/text.js";
import { allThreads } from "./threads.js";

const TEXT_NAMES = {
  same: "",
  changed: t("outcome.changed"),
  removed: t("outcome.removed"),
  applied: t("outcome.applied"),
};

/** @param {Thread} thread */
export function outcomeName({ status, outcome }) {
  if (status === "resolved") return t("thread.resolved");
  if (!outcome) return "";
  if (outcome.name === "nothing") return outcome.isDelivered ? t("outcome.nothing") : "";
  return [outcome.hasReply && t("outcome.replied"), TEXT_NAMES[outcome.text]].filter(Boolean).join(" · ");
}

/**
 * Returns a summary of the delivered comments' outcomes, once the agent is back with a new round.
 * @param {State} state
 * @returns {{text: string, waiting: string[]} | null} `waiting` holds the ids of the comments with no outcome yet.
 */
export function roundSummary(state) {
  const { review, messages, round } = state;
  if (!review || !round || !review.canWrite || review.approval.holds) return null;
  const threads = allThreads(state).filter((thread) => thread.status !== "resolved" && thread.outcome?.isDelivered);
  const isAgentBack = review.yourTurn || [...messages.values()].at(-1)?.fromAgent;
  if (!threads.length || !isAgentBack) return null;
  const byName = Object.groupBy(threads, (thread) => thread.outcome?.name ?? "nothing");
  const { applied, replied, changed, nothing = [] } = byName;
  const waiting = nothing.map((thread) => thread.root.id);
  const parts = [
    applied && t("round.applied", { count: applied.length }),
    replied && t("round.replied", { count: replied.length }),
    changed && t("round.edited", { count: changed.length }),
    waiting.length && t("round.nothing", { count: waiting.length }),
  ];
  return {
    text: t("round.summary", { count: threads.length, parts: listOf(parts.flatMap((part) => part || [])) }),
    waiting,
  };
}
