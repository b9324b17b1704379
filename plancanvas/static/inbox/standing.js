/** Chooses a review's group in the inbox, and the status text of its row. */

/** @import { InboxEntry } from "../common/wire.js" */

import { stageOf } from "../common/stage.js";
import { t } from "../common/text.js";

/** @param {InboxEntry} entry */
export function groupOf({ yourTurn, presence, stage }) {
  if (yourTurn) return "yours";
  if (stage === "in-progress") return "work";
  return presence === "ended" || stage === "done" ? "ended" : "agents";
}

/**
 * @param {InboxEntry} entry
 * @returns {{name: string, text: string, task?: string}} The name is for the style sheet.
 */
export function standingOf(entry) {
  const { presence, pending, approval, awaitsEdits, hasAmendment, yourTurn } = entry;
  const stage = stageOf(entry, approval);
  const isAtWork = entry.stage === "in-progress";
  if (isAtWork && hasAmendment) return { name: "changed", text: t("inbox.amendment"), task: stage?.task };
  if (entry.isPaused) return { name: "changed", text: t("pause.paused"), task: stage?.task };
  const needsAgent = stage ? stage.name === "working" : presence !== "ended";
  if (entry.agentGone && needsAgent) return { name: "changed", text: t("status.agentGone"), task: stage?.task };
  if (pending) return { name: "queued", text: t("inbox.undelivered", { count: pending }) };
  if (awaitsEdits) return { name: "changed", text: t("inbox.awaitsEdits") };
  if (stage && (approval !== "changed" || !isAtWork)) return stage;
  // Only a plan that was compared with its approved text has progress, and its amendment would wait unless declined.
  if (isAtWork && entry.progress) return { name: "changed", text: t("inbox.declined"), task: stage?.task };
  if (approval === "changed") return { name: approval, text: t("inbox.changed") };
  if (presence === "ended") return { name: presence, text: t("inbox.ended") };
  if (presence === "listening") return { name: presence, text: t("inbox.listening") };
  if (presence === "thinking") return { name: presence, text: t("inbox.thinking") };
  if (presence === "typing") return { name: presence, text: t("inbox.typing") };
  if (yourTurn && entry.hearing === "at-once") return { name: "listening", text: t("inbox.listening") };
  // An agent that is at work on feedback is not listening either.
  return { name: "waiting", text: yourTurn ? t("inbox.nobody") : t("inbox.agentsTurn") };
}
