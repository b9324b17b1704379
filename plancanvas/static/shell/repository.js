/** Asks the daemon about the repository, while the page is in view. The page polls: no file watcher covers it. */

import { shownHash } from "./model/revisions.js";
import { request } from "./session.js";
import { onChange, state, update } from "./store.js";

const AUDIT_MS = 2000;
// After an audit, git is left alone for this many times as long as the audit took.
const REST_FACTOR = 10;

/**
 * @param {string} route
 * @param {object} question
 * @returns {Promise<any>} The answer, or null if the daemon gives none.
 */
export async function ask(route, question) {
  const response = await request(route, JSON.stringify(question));
  return response?.ok ? response.json().catch(() => null) : null;
}

function canAsk() {
  return state.review?.hasRepository && state.connection === "open" && document.visibilityState === "visible";
}

/** Fetches the plan's references once the plan is on screen, so that the plan never waits for them. */
export async function lookUpReferences() {
  const sha256 = shownHash(state);
  const references = canAsk() && sha256 && (await ask("/references", { sha256 }));
  const isNews = JSON.stringify(references) !== JSON.stringify(state.references);
  if (references && isNews && sha256 === shownHash(state)) update({ references });
}

export function startRepository() {
  let timer = 0;
  let isAuditing = false;

  async function audit() {
    if (isAuditing) return;
    clearTimeout(timer);
    if (state.review?.approval.status === "unapproved") return update({ audit: null });
    if (!canAsk()) return;
    const started = performance.now();
    isAuditing = true;
    const answer = await ask("/audit", {});
    isAuditing = false;
    if (answer) update({ audit: answer });
    timer = setTimeout(audit, Math.max(AUDIT_MS, REST_FACTOR * (performance.now() - started)));
  }

  // The agent may have touched files by the time that it speaks.
  const agentMessageCount = () => [...state.messages.values()].filter((message) => message.fromAgent).length;
  onChange(() => [shownHash(state), state.connection, agentMessageCount(), state.review?.file], lookUpReferences);
  onChange(() => [JSON.stringify(state.review?.approval), state.connection], audit);
  document.addEventListener("visibilitychange", () => {
    lookUpReferences();
    audit();
  });
}
