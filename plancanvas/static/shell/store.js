/** All the shell's state. Views watch it and draw; actions update it. */

/** @import { Anchor, Box, Marks, Message, Plan, Review, Revision } from "../common/types.js" */

/**
 * @typedef {object} Draft What stands in a box.
 * @property {string} uid
 * @property {string} text
 * @property {string[]} attachments
 * @property {string[]} [choices]
 * @property {string[]} [returned] The drafts that were put back into this one.
 *
 * @typedef {object} CommentFields
 * @property {number} at
 * @property {number} revision
 * @property {string} sha256
 * @property {Anchor} anchor
 * @property {string | null} old The source text that was selected, if a suggestion can be made of it.
 * @property {"comment" | "replace" | "delete"} mode
 * @property {string} replacement
 * @property {boolean} queued False while it is a draft.
 * @typedef {Draft & CommentFields} Comment One that has not been sent.
 *
 * @typedef {object} Batch One that the daemon has not confirmed.
 * @property {string} id
 * @property {number} at
 * @property {number | undefined} revision
 * @property {string | undefined} sha256
 * @property {Comment[]} comments
 * @property {{box: string, draft: Draft}[]} drafts
 * @property {"approve" | "request-changes"} [verdict]
 * @property {string} [note] The verdict's own text.
 * @property {boolean} [endSession]
 *
 * @typedef {{text: string, tone: "info" | "warn", action?: [label: string, act: () => void]}} Notice
 */

export const state = {
  /** @type {import("../common/socket.js").Connection} */
  connection: "connecting",

  // From the daemon.
  /** @type {Review | null} */
  review: null,
  /** @type {Map<string, Message>} */
  messages: new Map(),
  /** @type {Map<number, Revision>} */
  revisions: new Map(),
  /** @type {Plan | null} */
  plan: null,
  /** @type {Marks | null} */
  marks: null,

  // Kept in the browser's storage.
  /** @type {Map<string, Comment>} */
  comments: new Map(),
  /** @type {Map<string, Draft>} By box: "message", or the id of a thread or question. */
  drafts: new Map(),
  /** @type {Map<string, Batch>} */
  outbox: new Map(),
  theme: "system",

  // What the person chose to see. A null revision follows the newest, and a null base the last one read.
  /** @type {"plan" | "text" | "source"} */
  mode: "plan",
  /** @type {number | null} */
  revision: null,
  /** @type {number | null} */
  base: null,
  words: false,
  annotating: true,
  filter: "all",
  /** @type {string | null} The comment in the comment box. */
  editing: null,
  /** @type {string | null} */
  activeThread: null,
  /** @type {Notice | null} */
  notice: null,

  // From the frame.
  /** The revision that is really on screen, and when it replaced another. */
  shown: { revision: 0, changedAt: Number.NEGATIVE_INFINITY },
  /** @type {Box | null} */
  subject: null,
  topLine: 1,
  /** @type {{left: boolean, error: string} | null} */
  frameTrouble: null,
  /** @type {string | null} Why the frame does not show the plan. */
  frameFailure: null,
};

/** @typedef {typeof state} State */

/** @type {{keys: (keyof State)[], draw: () => void}[]} */
const watchers = [];
/** @type {Set<string>} */
let changed = new Set();

/** @param {Partial<State>} patch */
export function update(patch) {
  for (const [key, value] of Object.entries(patch)) {
    if (Reflect.get(state, key) === value) continue;
    Reflect.set(state, key, value);
    if (!changed.size) queueMicrotask(flush);
    changed.add(key);
  }
}

/** Draws now, for a caller that goes on to focus what is drawn. */
export function flush() {
  const keys = changed;
  changed = new Set();
  for (const watcher of watchers) if (watcher.keys.some((key) => keys.has(key))) watcher.draw();
}

/**
 * @param {(keyof State)[]} keys
 * @param {() => void} draw
 */
export function watch(keys, draw) {
  watchers.push({ keys, draw });
  draw();
}

/**
 * @param {string} text
 * @param {Notice["action"]} [action]
 */
export function warn(text, action) {
  update({ notice: { text, tone: "warn", action } });
}

export function isReadOnly() {
  const isEnding = [...state.outbox.values()].some((batch) => batch.endSession);
  return isEnding || state.review?.endedBy === "user" || ["wrong-link", "gone"].includes(state.connection);
}

/** The marks, once they are those of the plan on screen. */
export function currentMarks() {
  return state.marks?.revision === state.plan?.revision ? state.marks : null;
}
