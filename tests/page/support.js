/** States and entries to test with, and a tab's model without its DOM. */

import fc from "fast-check";
import { guardedStorage } from "../../plancanvas/static/common/storage.js";
import { createDraftSync } from "../../plancanvas/static/shell/model/draft-sync.js";
import { createSaved } from "../../plancanvas/static/shell/model/saved.js";
import { initialState } from "../../plancanvas/static/shell/model/state.js";
import { createStore } from "../../plancanvas/static/shell/model/store.js";

fc.configureGlobal({ seed: 1, numRuns: 300 });

export const PREFIX = "plancanvas:0123456789ab:";

/** @param {string} letter */
export const hash = (letter) => letter.repeat(64);

/** @param {string} letters One for each revision, in order. Equal letters are equal texts. */
export function revisionsOf(letters) {
  return [...letters].map((letter, index) => ({ number: index + 1, sha256: hash(letter), at: "" }));
}

export function keyed(field, entries) {
  return new Map(entries.map((entry) => [entry[field], entry]));
}

export function review(fields) {
  return {
    format: "markdown",
    revision: 1,
    endedBy: null,
    presence: "waiting",
    hearing: "if-prompted",
    pending: 0,
    openQuestions: [],
    approval: { status: "unapproved", holds: false },
    stage: "review",
    verdictLost: false,
    canWrite: true,
    canApprove: true,
    canWithdraw: false,
    problem: null,
    assets: {},
    changedAssets: [],
    changedFiles: [],
    unshownFiles: [],
    opened: [],
    ...fields,
  };
}

export function shown(letter, fields) {
  return {
    sha256: hash(letter),
    assetsVersion: 0,
    settled: hash(letter),
    isOnScreen: true,
    changedAt: -Infinity,
    isPointedOut: false,
    ...fields,
  };
}

export const ONE_FILE = { path: "", format: "markdown", offset: 0, last: 1, isUnformatted: false };

/** A connected tab that shows revision 1, the text "a". */
export function showing(fields) {
  return {
    ...initialState(),
    connection: "open",
    review: review(),
    revisions: keyed("number", revisionsOf("a")),
    plan: { revision: 1, sha256: hash("a"), lines: ["First step."], html: {}, documents: [ONE_FILE] },
    shown: shown("a"),
    ...fields,
  };
}

export function draft(text, fields) {
  return { uid: `draft ${text}`, text, attachments: [], ...fields };
}

export function comment(text, fields) {
  return {
    ...draft(text),
    uid: `comment ${text}`,
    at: 1,
    revision: 1,
    sha256: hash("a"),
    anchor: { span: [1, 0, 1, 5], selector: "p", tag: "p", snippet: "First" },
    old: null,
    mode: "comment",
    replacement: "",
    queued: true,
    ...fields,
  };
}

export function batch(at, fields) {
  return { id: `batch-${at}`, at, revision: 1, sha256: hash("a"), comments: [], drafts: [], ...fields };
}

export function chatBatch(at, text) {
  return batch(at, { drafts: [{ box: "message", draft: draft(text) }] });
}

export function message(id, fields) {
  return { id, uid: null, kind: "annotation", state: "delivered", thread: null, text: "", attachments: [], ...fields };
}

/** Node has no Web Storage. `fails` names the methods that throw. */
export class MemoryStorage {
  constructor(entries = [], fails = []) {
    this.entries = new Map(entries);
    this.fails = fails;
  }

  #entriesFor(method) {
    if (this.fails.includes(method)) throw new Error(`${method} is refused`);
    return this.entries;
  }

  get length() {
    return this.#entriesFor("length").size;
  }

  key(index) {
    return [...this.#entriesFor("key").keys()][index] ?? null;
  }

  getItem(key) {
    return this.#entriesFor("getItem").get(key) ?? null;
  }

  setItem(key, value) {
    this.#entriesFor("setItem").set(key, value);
  }

  removeItem(key) {
    this.#entriesFor("removeItem").delete(key);
  }
}

export function openTab(storage = new MemoryStorage()) {
  const errors = [];
  const store = createStore((error) => errors.push(error));
  const guarded = guardedStorage(() => storage);
  const saved = createSaved(store, guarded, PREFIX);
  const sync = createDraftSync(store, saved, guarded, PREFIX);
  sync.loadAll();
  return { store, state: store.state, saved, sync, errors };
}

/** Lets every promise that can settle do so. */
export function settled() {
  return new Promise((resume) => setImmediate(resume));
}
