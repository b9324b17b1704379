/** Chooses the status line that says where the agent is, and how far the approved work has got. */

/** @import { Review } from "../../common/wire.js" */
/** @import { State } from "./state.js" */

import { stageOf } from "../../common/stage.js";
import { t } from "../../common/text.js";
import { isShutOut } from "./permissions.js";

/**
 * Where there is advice, the page also offers a prompt to copy.
 * @typedef {{tone: string, line: string, task?: string, advice?: string}} Status
 */

const STAGE_TONES = { working: "good", done: "good", closed: "idle", changed: "warn" };

/**
 * Returns what the agent is doing at this moment, if it is there.
 * @param {Review} review
 */
function activityOf({ presence }) {
  if (presence === "listening") return { tone: "good", line: t("status.listening") };
  if (presence === "thinking") return { tone: "busy", line: t("status.thinking") };
  if (presence === "typing") return { tone: "busy", line: t("status.typing") };
  return null;
}

/**
 * An agent at work does not listen, so that is only worth a warning when something waits for it.
 * @param {Review} review
 * @returns {Status | null} Null while the plan is still under review.
 */
function workLine(review) {
  const stage = stageOf(review, review.approval.status);
  if (!stage) return null;
  const { text: line, task } = stage;
  const activity = activityOf(review);
  if (activity) return { tone: activity.tone, line: `${line} · ${activity.line}`, task };
  if (review.agentGone && stage.name === "working") {
    return { tone: "warn", line, task, advice: t("status.goneFromWork") };
  }
  if (review.pending) return { tone: "warn", line, task, advice: t("status.unread") };
  return { tone: STAGE_TONES[stage.name], line, task };
}

/**
 * @param {State} state
 * @returns {Status}
 */
export function presenceLine(state) {
  const { connection, review } = state;
  if (isShutOut(state)) return { tone: "idle", line: t("status.notConnected") };
  if (connection === "lost" || connection === "refused") {
    const advice = state.outbox.size ? t("status.keepOpen") : t("status.lostAdvice");
    return { tone: "bad", line: t("status.lost"), advice };
  }
  if (!review) return { tone: "idle", line: t("status.connecting") };
  return workLine(review) ?? reviewLine(review);
}

/**
 * @param {Review} review
 * @returns {Status}
 */
function reviewLine(review) {
  if (review.endedBy === "user") {
    const line = t("status.youEnded");
    return review.pending ? { tone: "warn", line, advice: t("status.youEndedAdvice") } : { tone: "idle", line };
  }
  if (review.endedBy === "agent") {
    const line = t("status.agentEnded");
    return review.pending ? { tone: "warn", line, advice: t("status.agentEndedAdvice") } : { tone: "idle", line };
  }
  const activity = activityOf(review);
  if (activity) return activity;
  if (review.agentGone) return { tone: "bad", line: t("status.agentGone"), advice: t("status.agentGoneAdvice") };
  return { tone: "warn", line: t("status.nobody"), advice: t("status.nobodyAdvice") };
}
