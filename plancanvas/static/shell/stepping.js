/** Goes from change to change, and notes which have been in view. */

/** @import { Mark } from "../common/wire.js" */
/** @import { Daemon } from "./daemon.js" */
/** @import { Frame } from "./frame.js" */

import { t } from "../common/text.js";
import { currentDocument, lineOfChange, pathOfChange, showsHtml } from "./model/documents.js";
import { changesInDocument, currentMarks, modeForWords, shownHash, steppedIndex } from "./model/revisions.js";
import { unseenIds } from "./model/unseen.js";
import { showDocument } from "./navigation.js";
import { state, update, watch } from "./store.js";
import { announce } from "./views/attention.js";

/** @typedef {ReturnType<typeof startStepping>} Stepping */

const CHANGE_KINDS = {
  added: t("changes.added"),
  changed: t("changes.changed"),
  moved: t("changes.moved"),
  removed: t("changes.removed"),
};

/**
 * The index after `from`, going round. From -1 it is the first or the last.
 * @param {number} from
 * @param {number} by
 * @param {number} count
 */
export function around(from, by, count) {
  return from < 0 && by < 0 ? count - 1 : (from + by + count) % count;
}

/** @param {number} index Among the changes that the frame has. */
function isSteppedTo(index) {
  return state.stepped !== null && changesInDocument(state)[index]?.id === state.stepped.id;
}

/**
 * A person who has gone to another document steps on from there.
 * @param {Mark[]} changes
 * @param {number} by
 */
function nextIndex(changes, by) {
  if (changesInDocument(state).some(({ id }) => id === state.stepped?.id))
    return around(steppedIndex(state), by, changes.length);
  const { offset = 0, last = 0 } = currentDocument(state) ?? {};
  if (by > 0)
    return Math.max(
      changes.findIndex((change) => lineOfChange(change) >= offset),
      0,
    );
  const before = changes.findLastIndex((change) => lineOfChange(change) <= last);
  return before < 0 ? changes.length - 1 : before;
}

/**
 * @param {Frame} frame
 * @param {Daemon} daemon
 */
export function startStepping(frame, daemon) {
  // The change in view has edits that did not fit on the screen.
  let hasMore = false;

  /** @param {number} index */
  function goTo(index) {
    hasMore = false;
    const changes = currentMarks(state)?.changes ?? [];
    const change = changes[index];
    if (!change) return;
    showDocument(pathOfChange(state.plan, change));
    // Of removed text, a mark alone shows nothing.
    const words = state.words || (change.kind === "removed" && !showsHtml(state));
    update({ stepped: { id: change.id }, isRailExpanded: false, words });
    announce(t("announce.change", { number: index + 1, count: changes.length, kind: CHANGE_KINDS[change.kind] }));
  }

  /** Once the marks are those since the last reading. */
  function goToUnseen() {
    const marks = currentMarks(state);
    const unseen = unseenIds(state);
    if (!state.isSeekingUnseen || !marks || !unseen) return;
    const index = unseen.length ? marks.changes.findIndex((change) => unseen.includes(change.id)) : 0;
    if (index < 0) return;
    update({ isSeekingUnseen: false });
    goTo(index);
  }

  watch(["isSeekingUnseen", "marks", "round", "shown"], goToUnseen);
  frame.listen((message) => {
    if (message.type === "viewed" && message.sha256 === shownHash(state) && Array.isArray(message.ids)) {
      const ids = unseenIds(state)?.filter((id) => message.ids.includes(id)) ?? [];
      update({ viewed: new Set([...state.viewed, ...ids]) });
      daemon.reportViewed();
    }
    if (message.type === "partly-revealed") hasMore = isSteppedTo(message.index);
    // A script, a style or a hidden part has no place on the page, but it has one in the source.
    if (message.type === "not-revealed" && isSteppedTo(message.index)) update({ mode: "source" });
  });

  return {
    /** @param {number} by */
    step(by) {
      const changes = currentMarks(state)?.changes ?? [];
      if (hasMore && by > 0 && unseenIds(state)?.includes(state.stepped?.id ?? "")) goTo(steppedIndex(state));
      else if (changes.length) goTo(nextIndex(changes, by));
      else announce(t("announce.noChanges"));
    },

    /** @param {string} id Of a change that has only its words to show. */
    show(id) {
      goTo(currentMarks(state)?.changes.findIndex((change) => change.id === id) ?? -1);
      update({ words: true, mode: modeForWords(state) });
    },

    goThroughUnseen() {
      const mode = state.mode === "plan" && state.words ? modeForWords(state) : state.mode;
      const words = state.words || !showsHtml(state);
      update({ base: null, revision: null, words, mode, isSeekingUnseen: true });
    },
  };
}
