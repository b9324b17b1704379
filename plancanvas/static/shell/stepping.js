/** Goes from change to change, and notes which have been in view. */

/** @import { Daemon } from "./daemon.js" */
/** @import { Frame } from "./frame.js" */

import { t } from "../common/text.js";
import { currentMarks, modeForWords, shownHash, steppedIndex } from "./model/revisions.js";
import { unseenIds } from "./model/unseen.js";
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
    update({ stepped: { id: change.id }, isRailExpanded: false });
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
    if (message.type === "partly-revealed") hasMore = message.index === steppedIndex(state);
    // A script, a style or a hidden part has no place on the page, but it has one in the source.
    if (message.type === "not-revealed" && message.index === steppedIndex(state)) update({ mode: "source" });
  });

  return {
    /** @param {number} by */
    step(by) {
      const count = currentMarks(state)?.changes.length;
      if (hasMore && by > 0 && unseenIds(state)?.includes(state.stepped?.id ?? "")) goTo(steppedIndex(state));
      else if (count) goTo(around(steppedIndex(state), by, count));
      else announce(t("announce.noChanges"));
    },

    goThroughUnseen() {
      const mode = state.mode === "plan" && state.words ? modeForWords(state) : state.mode;
      const words = state.words || state.review?.format !== "html";
      update({ base: null, revision: null, words, mode, isSeekingUnseen: true });
    },
  };
}
