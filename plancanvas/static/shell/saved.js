/** What the person wrote and the daemon does not have yet. Each entry has its own key, so tabs cannot undo each other. */

import { key } from "./session.js";
import { state, update, warn, watch } from "./store.js";

/** @typedef {"comments" | "drafts" | "outbox"} Kind */

const PREFIX = `plancanvas:${key}:`;

/**
 * @template {Kind} K
 * @param {K} kind
 * @param {string} name
 * @param {ReturnType<typeof state[K]["get"]> | null} value Null deletes it.
 * @returns {boolean} Whether it would outlast this tab.
 */
export function save(kind, name, value) {
  remember(kind, name, value);
  try {
    if (value) localStorage.setItem(`${PREFIX}${kind}:${name}`, JSON.stringify(value));
    else localStorage.removeItem(`${PREFIX}${kind}:${name}`);
    return true;
  } catch {
    warn("This browser's storage is full. Keep this tab open until what you wrote shows as queued.");
    return false;
  }
}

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

/** @param {string | null} name */
function load(name) {
  const [kind, entry] = name?.startsWith(PREFIX) ? name.slice(PREFIX.length).split(":") : [];
  if (name && entry && (kind === "comments" || kind === "drafts" || kind === "outbox")) {
    remember(kind, entry, JSON.parse(localStorage.getItem(name) ?? "null"));
  }
}

export function startSaving() {
  for (const name of Object.keys(localStorage)) load(name);
  addEventListener("storage", (event) => load(event.key));
  watch(["messages", "drafts"], rescueDrafts);
}

/** A draft loses its box when a new review starts, or another tab answers its question. */
function rescueDrafts() {
  if (!state.review) return;
  for (const [box, draft] of state.drafts) {
    if (box === "message") continue;
    if (state.messages.has(box) && ![...state.messages.values()].some((message) => message.asked === box)) continue;
    putBack("message", { ...draft, text: [...(draft.choices ?? []), draft.text].join("\n"), choices: undefined });
    save("drafts", box, null);
  }
}

/**
 * Ahead of whatever has been written there since, and only once, though each tab may try.
 * @param {string} box
 * @param {import("./store.js").Draft} draft
 */
export function putBack(box, draft) {
  const { text, attachments, choices, returned = [] } = draftIn(box);
  if (returned.includes(draft.uid)) return;
  editDraft(box, {
    text: [draft.text, text].filter(Boolean).join("\n\n"),
    attachments: [...new Set([...draft.attachments, ...attachments])],
    choices: choices ?? draft.choices,
    returned: [...returned, draft.uid],
  });
}

/**
 * @param {string} box
 * @returns {import("./store.js").Draft}
 */
export function draftIn(box) {
  return state.drafts.get(box) ?? { uid: "", text: "", attachments: [] };
}

/**
 * Each edit gets a new id. So two tabs that send the same words store them once, and different words twice.
 * @param {string} box
 * @param {Partial<import("./store.js").Draft>} patch
 */
export function editDraft(box, patch) {
  const draft = { ...draftIn(box), ...patch, uid: crypto.randomUUID() };
  save("drafts", box, draft.text || hasContent(draft) ? draft : null);
}

/** @param {import("./store.js").Draft} draft */
export function hasContent({ text, attachments, choices }) {
  return Boolean(text.trim() || attachments.length || choices?.length);
}
