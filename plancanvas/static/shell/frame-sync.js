/** Keeps the page in the frame in step with the store, and tells it nothing twice. */

/** @import { Plan, ToFrame } from "../common/types.js" */
/** @import { State } from "./model/state.js" */

import { whenChanged } from "../common/dom.js";
import { isReadOnly } from "./model/permissions.js";
import { currentMarks, steppedIndex } from "./model/revisions.js";
import { pins } from "./model/threads.js";
import { unseenIds } from "./model/unseen.js";
import { state } from "./store.js";

// There the unfolded conversation takes most of the window.
const NARROW = matchMedia("(width < 37.5rem)");

/** @type {(keyof State)[]} */
export const SYNCED_KEYS = [
  "review",
  "plan",
  "marks",
  "messages",
  "comments",
  "outbox",
  "editing",
  "activeThread",
  "words",
  "annotating",
  "theme",
  "connection",
  "assets",
  "round",
  "shown",
  "stepped",
  "isAskingToApprove",
  "isRailExpanded",
];

/** A changed asset reloads the page, which can take a step to that change with it. */
function wasStepCutShort() {
  const change = currentMarks(state)?.changes[steppedIndex(state)];
  return change?.asset && (unseenIds(state)?.includes(change.id) ?? true);
}

/** @param {(message: ToFrame) => void} tell To a page that has just greeted us, and so knows nothing yet. */
export function createSync(tell) {
  const tellSettings = whenChanged(tell);
  let tellPins = whenChanged(tell);
  /** @type {Plan | null} */
  let toldPlan = null;
  let toldChanges = "";
  let tellUnseen = whenChanged(tell);
  let toldStep = { stepped: wasStepCutShort() ? null : state.stepped, inSource: false };

  /** @param {Plan} plan */
  function tellPlan(plan) {
    const blocks = state.framePage?.isOwnPage ? [] : plan.blocks;
    const unknown = blocks.filter(([id]) => !toldPlan?.html[id]);
    const html = Object.fromEntries(unknown.map(([id]) => [id, plan.html[id] ?? ""]));
    tell({ type: "plan", plan: { ...plan, blocks, html }, scroll: toldPlan ? undefined : state.scroll });
    toldPlan = plan;
    toldChanges = "";
    tellPins = whenChanged(tell);
    tellUnseen = whenChanged(tell);
  }

  function tellChanges() {
    const marks = currentMarks(state);
    const comparison = JSON.stringify([
      marks?.baseSha256,
      marks?.source,
      state.words,
      marks?.changes.map(({ id }) => id),
    ]);
    if (!marks || comparison === toldChanges || marks.source !== (state.mode === "source")) return;
    toldChanges = comparison;
    tell({ type: "changes", changes: marks.changes, oldBlocks: marks.oldBlocks, words: state.words });
  }

  function tellSight() {
    if (!toldChanges || state.marks?.source !== (state.mode === "source")) return;
    const isCovered = state.isAskingToApprove || (state.isRailExpanded && NARROW.matches);
    tellUnseen({ type: "unseen", ids: isCovered ? [] : (unseenIds(state) ?? []) });
    // Again in the source, where a change that the page could not show has its place.
    const index = steppedIndex(state);
    if (index < 0 || (state.stepped === toldStep.stepped && (state.mode !== "source" || toldStep.inSource))) return;
    toldStep = { stepped: state.stepped, inSource: state.mode === "source" };
    tell({ type: "reveal-change", index });
  }

  return () => {
    const { review, plan, theme } = state;
    if (!review) return;
    const annotating = state.annotating && !isReadOnly(state);
    tellSettings({ type: "settings", theme, annotating, mermaid: review.mermaid, assetsVersion: state.assets.version });
    if (!plan) return;
    if (plan !== toldPlan) tellPlan(plan);
    tellChanges();
    tellSight();
    const placed = pins(state);
    if (placed) tellPins({ type: "pins", pins: placed, active: state.editing ?? state.activeThread });
  };
}
