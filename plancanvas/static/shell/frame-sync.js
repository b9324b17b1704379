/** Keeps the page in the frame in step with the store, and tells it nothing twice. */

/** @import { Plan, ToFrame } from "../common/types.js" */
/** @import { State } from "./model/state.js" */

import { whenChanged } from "../common/dom.js";
import { isReadOnly } from "./model/permissions.js";
import { currentMarks } from "./model/revisions.js";
import { pins } from "./model/threads.js";
import { state } from "./store.js";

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
];

/** @param {(message: ToFrame) => void} tell To a page that has just greeted us, and so knows nothing yet. */
export function createSync(tell) {
  const tellSettings = whenChanged(tell);
  let tellPins = whenChanged(tell);
  /** @type {Plan | null} */
  let toldPlan = null;
  let toldChanges = "";

  /** @param {Plan} plan */
  function tellPlan(plan) {
    const blocks = state.framePage?.isOwnPage ? [] : plan.blocks;
    const unknown = blocks.filter(([id]) => !toldPlan?.html[id]);
    const html = Object.fromEntries(unknown.map(([id]) => [id, plan.html[id] ?? ""]));
    tell({ type: "plan", plan: { ...plan, blocks, html }, scroll: toldPlan ? undefined : state.scroll });
    toldPlan = plan;
    toldChanges = "";
    tellPins = whenChanged(tell);
  }

  function tellChanges() {
    const marks = currentMarks(state);
    const comparison = JSON.stringify([marks?.baseSha256, marks?.source, state.words]);
    if (!marks || comparison === toldChanges) return;
    toldChanges = comparison;
    tell({ type: "changes", changes: marks.changes, oldBlocks: marks.oldBlocks, words: state.words });
  }

  return () => {
    const { review, plan, theme } = state;
    if (!review) return;
    const annotating = state.annotating && !isReadOnly(state);
    tellSettings({ type: "settings", theme, annotating, mermaid: review.mermaid, assetsVersion: review.assetsVersion });
    if (!plan) return;
    if (plan !== toldPlan) tellPlan(plan);
    tellChanges();
    const placed = pins(state);
    if (placed) tellPins({ type: "pins", pins: placed, active: state.editing ?? state.activeThread });
  };
}
