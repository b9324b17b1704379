/** What each key does. The toolbar's buttons run the same commands. */

import { byId } from "../common/dom.js";
import { commandOf } from "../common/keys.js";
import { closeBox } from "./comments.js";
import { focusFrame, tellFrame } from "./frame.js";
import { currentMarks, flush, state, update } from "./store.js";
import { threadsOf } from "./threads.js";
import { announce } from "./views/attention.js";
import { showThread } from "./views/timeline.js";

let lastChange = { of: "", index: -1 };

/**
 * The index after `from`, going round. From -1 it is the first or the last.
 * @param {number} from
 * @param {number} by
 * @param {number} count
 */
function around(from, by, count) {
  return from < 0 && by < 0 ? count - 1 : (from + by + count) % count;
}

/** @param {number} by */
function stepBlock(by) {
  focusFrame();
  tellFrame({ type: "step", by });
}

/** @param {number} by */
function stepChange(by) {
  const marks = currentMarks();
  if (!marks?.changes.length) return announce("Nothing has changed.");
  const of = `${marks.base} ${marks.revision}`;
  const index = around(lastChange.of === of ? lastChange.index : -1, by, marks.changes.length);
  lastChange = { of, index };
  tellFrame({ type: "reveal-change", index });
  return announce(`Change ${index + 1} of ${marks.changes.length}: ${marks.changes[index]?.kind}.`);
}

/** @param {number} by */
function stepThread(by) {
  const ids = threadsOf().map(({ root }) => root.id);
  const id = ids[around(ids.indexOf(state.activeThread ?? ""), by, ids.length)];
  if (!id) return announce("There are no threads yet.");
  showThread(id, true);
  return tellFrame({ type: "reveal-pin", id });
}

function toggleWords() {
  // An HTML plan's own page cannot take insertions, but its text can.
  const needsText = !state.words && state.review?.format === "html" && state.mode === "plan";
  update({ words: !state.words, mode: needsText ? "text" : state.mode });
}

function toggleAnnotating() {
  update({ annotating: !state.annotating });
  announce(`Annotating is ${state.annotating ? "on" : "off"}.`);
}

/** @type {Map<string, () => void>} */
const COMMANDS = new Map(
  Object.entries({
    "next-block": () => stepBlock(1),
    "previous-block": () => stepBlock(-1),
    comment: () => tellFrame({ type: "pick" }),
    "next-change": () => stepChange(1),
    "previous-change": () => stepChange(-1),
    words: toggleWords,
    "next-thread": () => stepThread(1),
    "previous-thread": () => stepThread(-1),
    source: () => update({ mode: state.mode === "source" ? "plan" : "source" }),
    message: () => byId("message").querySelector("textarea")?.focus(),
    // Not to a button: prose that is typed outside a box must not be able to press one with its next space.
    verdicts: () => byId("verdicts").focus(),
    help: () => /** @type {HTMLDialogElement} */ (byId("keys")).showModal(),
    annotate: toggleAnnotating,
    print: () => tellFrame({ type: "print" }),
    escape() {
      closeBox();
      update({ activeThread: null });
      flush();
      focusFrame();
    },
  }),
);

/** @param {string} name */
export function runCommand(name) {
  COMMANDS.get(name)?.();
}

export function startKeys() {
  addEventListener("keydown", (event) => {
    const name = commandOf(event);
    if (!name || document.querySelector("dialog[open], :popover-open")) return;
    event.preventDefault();
    runCommand(name);
  });
}
