/** Names a revision in a list: its number, when it was saved, and what the person did on it. */

/** @import { Revision } from "../../common/wire.js" */
/** @import { State } from "./state.js" */

import { listOf, t } from "../../common/text.js";
import { shortTime } from "../../common/words.js";

/**
 * @param {State} state
 * @returns {(name: string, revision: Revision) => string}
 */
export function revisionDescriber({ messages }) {
  /** @type {Map<number, Set<string>>} */
  const actions = new Map();
  for (const { fromAgent, revision, verdict } of messages.values()) {
    if (fromAgent) continue;
    const decided = verdict === "approve" ? t("revision.approved") : t("revision.changesRequested");
    actions.set(revision, (actions.get(revision) ?? new Set()).add(verdict ? decided : t("revision.commented")));
  }
  return (name, { number, at }) =>
    [name, shortTime(at), listOf([...(actions.get(number) ?? [])])].filter(Boolean).join(" · ");
}
