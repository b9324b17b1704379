/** Keeps this review's unsent text: in the daemon, and in the browser's storage until the daemon has it. */

import { browserStorage } from "../common/storage.js";
import { createDraftSync } from "./model/draft-sync.js";
import { createSaved } from "./model/saved.js";
import { key, request } from "./session.js";
import { onChange, state, store } from "./store.js";

// Each post is a commit to disk, so the keystrokes within this time are posted together.
const TYPING_MS = 250;
const RETRY_MS = 2000;
// A browser finishes a request after its page has closed only if the body is small.
const MAX_KEEPALIVE_CHARS = 20_000;
const prefix = `plancanvas:${key}:`;

export const saved = createSaved(store, browserStorage, prefix);
export const draftSync = createDraftSync(store, saved, browserStorage, prefix);
export const { save, editDraft } = saved;

function startPosting() {
  let timer = 0;

  async function postDrafts() {
    clearTimeout(timer);
    timer = 0;
    const drafts = state.connection === "open" ? draftSync.dueEdits() : [];
    if (!drafts.length) return;
    const body = JSON.stringify({ drafts });
    const response = await request("/drafts", body, undefined, body.length < MAX_KEEPALIVE_CHARS);
    if (response?.ok) return;
    saved.warnIfOnlyInTab();
    postDraftsIn(RETRY_MS);
  }

  /** @param {number} delayMs */
  function postDraftsIn(delayMs) {
    if (draftSync.isWaiting()) timer ||= setTimeout(postDrafts, delayMs);
  }

  addEventListener("pagehide", postDrafts);
  document.addEventListener("visibilitychange", postDrafts);
  onChange(
    () => [state.comments, state.drafts, state.outbox, state.connection],
    () => postDraftsIn(TYPING_MS),
  );
}

/** @param {StorageEvent} event */
function loadFromOtherTab(event) {
  const changed = event.key ?? "";
  if (changed.startsWith(`${prefix}outbox:`)) saved.load(changed);
  // While the daemon is connected, it keeps the drafts of two tabs in step.
  else if (state.connection !== "open") draftSync.adopt(changed);
}

export function startSaving() {
  draftSync.loadAll();
  addEventListener("storage", loadFromOtherTab);
  startPosting();
  onChange(
    () => [state.unsaved, state.connection],
    () => state.connection !== "open" && saved.warnIfOnlyInTab(),
  );
  onChange(() => [state.messages, state.drafts], saved.rescueStrandedDrafts);
}
