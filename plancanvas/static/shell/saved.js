/** Keeps this review's unsent text in the browser's storage, in step with its other tabs. */

import { browserStorage } from "../common/storage.js";
import { createSaved } from "./model/saved.js";
import { key } from "./session.js";
import { store, watch } from "./store.js";

export const saved = createSaved(store, browserStorage, `plancanvas:${key}:`);
export const { save, editDraft } = saved;

export function startSaving() {
  saved.loadAll();
  // What this tab cannot read is left alone here, since a tab of a later build may be writing it.
  addEventListener("storage", (event) => saved.load(event.key ?? ""));
  watch(["messages", "drafts"], saved.rescueStrandedDrafts);
}
