/**
 * Keeps unsent comments and drafts in the daemon as they are typed, so that each of the person's browsers has them.
 *
 * An edit waits in the browser's storage until the daemon pushes it back, and then leaves that storage. Each edit has a
 * version, and names the versions that it replaces. If the daemon has any other, two browsers have changed the same
 * draft, and both texts are kept.
 */

/** @import { GuardedStorage } from "../../common/storage.js" */
/** @import { DraftsPush, StoredDraft } from "../../common/wire.js" */
/** @import { Saved } from "./saved.js" */
/** @import { Comment, Draft } from "./state.js" */
/** @import { Store } from "./store.js" */

import { storedUids } from "./batches.js";
import { saysSomething } from "./comments.js";
import { joined } from "./drafts.js";
import { readEntry } from "./entries.js";

/** @typedef {"comments" | "drafts"} DraftKind */
/** @typedef {{version: string, replaces: string[]}} Edit */
/** @typedef {ReturnType<typeof createDraftSync>} DraftSync */

/**
 * @param {string} id An entry's id, such as `drafts:message`.
 * @returns {[DraftKind, string] | null}
 */
function kindAndName(id) {
  const [, kind, name = ""] = /^(comments|drafts):(.*)$/s.exec(id) ?? [];
  return kind ? [/** @type {DraftKind} */ (kind), name] : null;
}

/**
 * @param {string | null} stored
 * @returns {Edit | null}
 */
function readEdit(stored) {
  const [version, ...replaces] = stored?.split(" ") ?? [];
  return version ? { version, replaces } : null;
}

/**
 * Merges two drafts of one box. If one text contains the other, the longer is enough.
 * @param {Draft} theirs
 * @param {Draft} ours
 */
function bothDrafts(theirs, ours) {
  const both = joined(theirs, ours);
  if (theirs.text.includes(ours.text)) return { ...both, text: theirs.text };
  return ours.text.includes(theirs.text) ? { ...both, text: ours.text } : both;
}

/**
 * @param {Store} store
 * @param {Saved} saved
 * @param {GuardedStorage} storage
 * @param {string} prefix The prefix of this review's keys in the storage.
 */
export function createDraftSync({ state, update }, saved, storage, prefix) {
  const editPrefix = `${prefix}edit:`;
  /** @type {Map<string, string>} The daemon's version of each entry. */
  const versions = new Map();
  /** @type {Map<string, Edit>} The edits that the daemon has not confirmed. */
  const waiting = new Map();
  const tokenKey = `${prefix}forget-token`;
  /** @type {string | null} The daemon's `forgetToken` when the unsent text was written. Null while there is none. */
  let forgetToken = null;

  /**
   * Returns what the daemon should keep of an entry. A comment box that is open but empty is not worth keeping.
   * @param {DraftKind} kind
   * @param {string} name
   */
  function worthKeeping(kind, name) {
    if (kind === "drafts") return state.drafts.get(name) ?? null;
    const comment = state.comments.get(name);
    return comment && saysSomething(comment) ? comment : null;
  }

  /**
   * @param {string} id
   * @param {Edit} edit
   */
  function wait(id, edit) {
    waiting.set(id, edit);
    // An edit with no text beside it reads as a deletion, so it is left out where the storage has refused the text.
    if (!state.unsaved.has(prefix + id)) storage.write(editPrefix + id, [edit.version, ...edit.replaces].join(" "));
  }

  /**
   * @param {DraftKind} kind
   * @param {string} name
   */
  function stopWaiting(kind, name) {
    const id = `${kind}:${name}`;
    const buffered = readEdit(storage.read(editPrefix + id));
    // Another tab may have put a later edit there.
    if (!buffered || buffered.version === waiting.get(id)?.version) {
      storage.write(editPrefix + id, null);
      saved.unbuffer(kind, name);
    }
    waiting.delete(id);
  }

  /**
   * @param {DraftKind} kind
   * @param {string} name
   */
  function noteEdit(kind, name) {
    const id = `${kind}:${name}`;
    const known = versions.get(id);
    const replaces = waiting.get(id)?.replaces ?? (known ? [known] : []);
    if (worthKeeping(kind, name) || replaces.length) wait(id, { version: crypto.randomUUID(), replaces });
    else stopWaiting(kind, name);
  }

  /** Returns the edits to post now. Sent text stays a draft in the daemon until its batch has arrived there. */
  function dueEdits() {
    return [...waiting].flatMap(([id, { version, replaces }]) => {
      const value = worthKeeping(.../** @type {[DraftKind, string]} */ (kindAndName(id)));
      if (!value && state.outbox.size) return [];
      // The daemon may store this version and never get to say so. The next edit must then replace it too.
      wait(id, { version, replaces: [...new Set([...replaces, version])] });
      return [{ name: id, version, replaces, value }];
    });
  }

  /**
   * @param {DraftKind} kind
   * @param {string} name
   * @param {Draft | null} theirs
   */
  function keepBoth(kind, name, theirs) {
    const ours = worthKeeping(kind, name);
    stopWaiting(kind, name);
    saved.remember(kind, name, theirs);
    if (!ours || JSON.stringify(ours) === JSON.stringify(theirs)) return;
    if (kind === "drafts") return saved.editDraft(name, theirs ? bothDrafts(theirs, ours) : ours);
    // Under its old id the daemon would take it for the comment that the other browser has, or has sent.
    const uid = crypto.randomUUID();
    saved.save(kind, uid, { .../** @type {Comment} */ (ours), uid });
    if (state.editing === name) update({ editing: uid });
  }

  /** @param {StoredDraft} stored */
  function receiveOne({ name: id, version, value }) {
    const [kind, name] = kindAndName(id) ?? [];
    if (!kind || name === undefined || versions.get(id) === version) return;
    versions.set(id, version);
    const entry = value === null ? null : readEntry(kind, name, value);
    const whole = entry && "whole" in entry ? /** @type {Draft} */ (entry.whole) : null;
    // A tab may have closed between sending a draft and taking it out of the daemon.
    const theirs = whole && !storedUids(state).has(whole.uid) ? whole : null;
    const edit = waiting.get(id);
    if (!edit) saved.remember(kind, name, theirs);
    else if (edit.version === version) stopWaiting(kind, name);
    else if (!edit.replaces.includes(version)) keepBoth(kind, name, theirs);
    else wait(id, { ...edit, replaces: edit.replaces.slice(edit.replaces.indexOf(version)) });
  }

  /** Gives the daemon each entry that only this tab has, as after the loss of its database. */
  function noteUnknownEntries() {
    for (const kind of /** @type {const} */ (["comments", "drafts"])) {
      const ids = [...state[kind].keys()].map((name) => ({ name, id: `${kind}:${name}` }));
      for (const { name, id } of ids) {
        if (!versions.has(id) && !waiting.has(id)) saved.save(kind, name, state[kind].get(name) ?? null);
      }
    }
  }

  /** @param {DraftsPush} push */
  function receive({ fresh, drafts }) {
    const present = new Set(drafts.map(({ name }) => name));
    for (const id of fresh ? [...versions.keys()] : []) if (!present.has(id)) versions.delete(id);
    drafts.forEach(receiveOne);
    if (fresh) noteUnknownEntries();
  }

  /**
   * Takes over an edit that waits in the storage: an earlier tab's, or while the daemon is away another tab's.
   * @param {string} key
   */
  function adopt(key) {
    const id = key.slice(editPrefix.length);
    const edit = key.startsWith(editPrefix) && kindAndName(id) ? readEdit(storage.read(key)) : null;
    if (!edit) return;
    waiting.set(id, edit);
    saved.load(prefix + id);
  }

  /**
   * Drops all unsent text if `forget` has deleted the review that it was written for. Call this before any is sent.
   * @param {string} token The daemon's `forgetToken`. It is empty if no review of this key was forgotten.
   */
  function dropIfForgotten(token) {
    if (token === forgetToken) return;
    if (token && forgetToken !== null) {
      for (const key of storage.keys()) if (key.startsWith(prefix)) storage.write(key, null);
      waiting.clear();
      update({ comments: new Map(), drafts: new Map(), outbox: new Map(), unsaved: new Map(), editing: null });
    }
    forgetToken = token;
    storage.write(tokenKey, token || null);
  }

  function loadAll() {
    for (const key of storage.keys()) adopt(key);
    saved.loadAll();
    // An entry with no edit beside it is from a release that kept drafts in the browser alone.
    for (const kind of /** @type {const} */ (["comments", "drafts"])) {
      for (const name of state[kind].keys()) if (!waiting.has(`${kind}:${name}`)) noteEdit(kind, name);
    }
    if (waiting.size || state.outbox.size) forgetToken = storage.read(tokenKey) ?? "";
  }

  saved.onSave((kind, name) => kind !== "outbox" && noteEdit(kind, name));
  return { loadAll, dropIfForgotten, adopt, receive, dueEdits, isWaiting: () => waiting.size > 0 };
}
