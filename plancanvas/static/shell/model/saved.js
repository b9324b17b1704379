/**
 * Saves the person's unsent text. An entry stays in the browser's storage for as long as the daemon lacks it.
 * Each entry has its own key there, so tabs cannot undo each other.
 */

/** @import { GuardedStorage } from "../../common/storage.js" */
/** @import { Kind, Remains } from "./entries.js" */
/** @import { Draft, State } from "./state.js" */
/** @import { Store } from "./store.js" */

import { t } from "../../common/text.js";
import { storedUids, waitingBatches } from "./batches.js";
import { draftIn, hasContent, joined, strandedDrafts } from "./drafts.js";
import { isKind, readEntry } from "./entries.js";

const ABOUT_CHARS = 120;

/** @typedef {ReturnType<typeof createSaved>} Saved */
/** @typedef {{kind: Kind, name: string, remains: Remains}} Damaged */

/**
 * @param {Store} store
 * @param {GuardedStorage} storage
 * @param {string} prefix The prefix of this review's keys in the storage.
 */
export function createSaved({ state, update, warn }, storage, prefix) {
  /** @type {(kind: Kind, name: string) => void} */
  let afterSave = () => {};

  /**
   * @param {Kind} kind
   * @param {string} name
   * @param {unknown} value
   */
  function remember(kind, name, value) {
    const entries = new Map(/** @type {Map<string, unknown>} */ (state[kind]));
    if (value) entries.set(name, value);
    else entries.delete(name);
    update({ [kind]: entries });
  }

  /**
   * @param {string} key
   * @param {string | null} text The value that the storage refused, or null once there is nothing left to write.
   */
  function noteUnsaved(key, text) {
    if (text === (state.unsaved.get(key) ?? null)) return;
    const unsaved = new Map(state.unsaved);
    if (text === null) unsaved.delete(key);
    else unsaved.set(key, text);
    update({ unsaved });
  }

  /**
   * @template {Kind} K
   * @param {K} kind
   * @param {string} name
   * @param {ReturnType<State[K]["get"]> | null} value Null deletes it.
   */
  function save(kind, name, value) {
    remember(kind, name, value);
    const key = `${prefix}${kind}:${name}`;
    const text = value ? JSON.stringify(value) : null;
    const isRefused = !storage.write(key, text) && text !== null;
    noteUnsaved(key, isRefused ? text : null);
    afterSave(kind, name);
  }

  /**
   * Takes an entry out of the storage, since the daemon has it. The entry stays on the page.
   * @param {Kind} kind
   * @param {string} name
   */
  function unbuffer(kind, name) {
    const key = `${prefix}${kind}:${name}`;
    storage.write(key, null);
    noteUnsaved(key, null);
  }

  /** Call this when the daemon cannot take what the storage has refused. */
  function warnIfOnlyInTab() {
    const text = storage.isAvailable() ? t("storage.full") : t("storage.off");
    if (state.unsaved.size && state.notice?.text !== text) warn(text);
  }

  /**
   * Tries again to write the entries that the storage refused.
   * @returns {boolean} Whether everything would now outlast this tab.
   */
  function saveAgain() {
    for (const [key, text] of state.unsaved) if (storage.write(key, text)) noteUnsaved(key, null);
    return state.unsaved.size === 0;
  }

  /**
   * Changes a draft. Each edit gets a new uid, so two tabs that send the same words store them once, and different
   * words twice.
   * @param {string} box
   * @param {Partial<Draft>} patch
   */
  function editDraft(box, patch) {
    const about = state.messages.get(box)?.text.slice(0, ABOUT_CHARS);
    const draft = { ...draftIn(state, box), ...(about ? { about } : {}), ...patch, uid: crypto.randomUUID() };
    save("drafts", box, draft.text || hasContent(draft) ? draft : null);
  }

  /**
   * Puts a draft back into a box. This happens only once, though each tab may try.
   * @param {string} box
   * @param {Draft} draft
   */
  function putBack(box, draft) {
    const since = draftIn(state, box);
    const { returned = [] } = since;
    if (!returned.includes(draft.uid)) editDraft(box, { ...joined(draft, since), returned: [...returned, draft.uid] });
  }

  /**
   * Empties the whole outbox into the boxes: a bare "go ahead" or approval must not go out without what came before.
   * @returns {boolean} Whether there were any words.
   */
  function giveAllBack() {
    const stored = storedUids(state);
    // The last batch goes first, so that another tab never finds a later batch at the head of the line.
    const batches = waitingBatches(state).reverse();
    for (const { id, comments, drafts } of batches) {
      for (const each of comments) if (!stored.has(each.uid)) save("comments", each.uid, { ...each, queued: true });
      for (const { box, draft } of drafts) if (!stored.has(draft.uid)) putBack(box, draft);
      save("outbox", id, null);
    }
    saveAgain();
    return batches.some((batch) => batch.comments.length || batch.drafts.length);
  }

  function rescueStrandedDrafts() {
    for (const [box, draft] of strandedDrafts(state)) {
      const lines = [draft.about && t("draft.about", { words: draft.about }), ...(draft.choices ?? []), draft.text];
      putBack("message", { ...draft, text: lines.filter(Boolean).join("\n"), choices: undefined });
      save("drafts", box, null);
      warn(t("draft.moved"));
    }
  }

  /**
   * Loads one key of the storage into the state.
   * @param {string} key
   * @returns {Damaged | null} The entry, if it cannot be used. It then stays in the storage.
   */
  function load(key) {
    const [, kind = "", name = ""] = /^(\w+):(.*)$/s.exec(key.slice(prefix.length)) ?? [];
    if (!key.startsWith(prefix) || !isKind(kind)) return null;
    const stored = storage.read(key);
    const entry = stored === null ? { whole: null } : readEntry(kind, name, stored);
    if ("remains" in entry) return { kind, name, remains: entry.remains };
    remember(kind, name, entry.whole);
    noteUnsaved(key, null);
    return null;
  }

  /** @param {Damaged[]} damaged */
  function salvage(damaged) {
    const since = draftIn(state, "message");
    // Another tab may have put the words into the message box already.
    const words = damaged.flatMap(({ remains }) => remains.words).filter((each) => !since.text.includes(each));
    const attachments = damaged.flatMap(({ remains }) => remains.attachments);
    editDraft("message", joined({ text: words.join("\n\n"), attachments }, since));
    // The damaged entries are deleted only once their words are saved in the message box.
    if (saveAgain()) {
      for (const { kind, name } of damaged) if (!state[kind].has(name)) save(kind, name, null);
    }
    const wasOnItsWay = damaged.some(({ kind }) => kind === "outbox");
    if (wasOnItsWay) giveAllBack();
    warn(wasOnItsWay ? t("storage.damagedBatch") : t("storage.damaged"));
  }

  function loadAll() {
    const damaged = storage.keys().flatMap((key) => load(key) ?? []);
    if (damaged.length) salvage(damaged);
  }

  /** @param {typeof afterSave} listener */
  function onSave(listener) {
    afterSave = listener;
  }

  return {
    save,
    onSave,
    remember,
    unbuffer,
    warnIfOnlyInTab,
    saveAgain,
    editDraft,
    giveAllBack,
    rescueStrandedDrafts,
    load,
    loadAll,
  };
}
