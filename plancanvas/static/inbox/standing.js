/** Chooses a review's group in the inbox, and the status text of its row. */

/** @import { InboxEntry } from "../common/wire.js" */

import { t } from "../common/text.js";

/** @param {InboxEntry} entry */
export function groupOf({ yourTurn, presence }) {
  if (yourTurn) return "yours";
  return presence === "ended" ? "ended" : "agents";
}

/**
 * @param {InboxEntry} entry
 * @returns {{name: string, text: string}} The name is for the style sheet.
 */
export function standingOf({ presence, pending, approval, awaitsEdits, yourTurn }) {
  if (pending) return { name: "queued", text: t("inbox.undelivered", { count: pending }) };
  if (awaitsEdits) return { name: "changed", text: t("inbox.awaitsEdits") };
  if (approval === "approved") return { name: approval, text: t("inbox.approved") };
  if (approval === "changed") return { name: approval, text: t("inbox.changed") };
  if (presence === "ended") return { name: presence, text: t("inbox.ended") };
  if (presence === "listening") return { name: presence, text: t("inbox.listening") };
  if (presence === "thinking") return { name: presence, text: t("inbox.thinking") };
  if (presence === "typing") return { name: presence, text: t("inbox.typing") };
  // An agent that is at work on feedback is not listening either.
  return { name: "waiting", text: yourTurn ? t("inbox.nobody") : t("inbox.agentsTurn") };
}
