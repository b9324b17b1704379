/** Says which sections an approval covers, and keeps the choice of further ones consistent. */

/** @import { SectionChoice } from "../../common/wire.js" */
/** @import { State } from "./state.js" */

import { currentPreview, queuedEdits } from "./edits.js";

/**
 * Returns the sections if they belong to the plan on screen, or else null.
 * @param {State} state
 */
export function currentSections({ sections, plan }) {
  return sections?.sha256 === plan?.sha256 ? sections : null;
}

/**
 * Returns whether an approval of some sections stands, though they may have been amended.
 * @param {State} state
 */
export function isPartlyApproved({ review }) {
  return Boolean(review?.approval.sections?.length) && review?.stage !== "review";
}

/**
 * Returns whether the approval covers all these lines of the plan on screen.
 * @param {State} state
 * @param {number} first
 * @param {number} last
 */
export function isCovered(state, first, last = first) {
  return currentSections(state)?.covered.some(([start, end]) => start <= first && last <= end) ?? false;
}

/**
 * Returns the sections to choose from, or null while they are not known. An approval with edits is of the edited text,
 * whose headings may differ.
 * @param {State} state
 */
export function sectionChoices(state) {
  return (queuedEdits(state).length ? currentPreview(state)?.sections : currentSections(state)?.choices) ?? null;
}

/**
 * Returns the names of the choices that are approved already.
 * @param {State} state
 */
export function coveredNames(state) {
  const choices = currentSections(state)?.choices ?? [];
  return choices.filter(({ first, last }) => isCovered(state, first, last)).map(({ name }) => name);
}

/** @param {State} state */
export function offersParts({ review, sections }) {
  if (!review || review.isPlanMode || review.approval.amendment || review.approval.status === "approved") return false;
  return (sections?.choices.length ?? 0) > 1;
}

/**
 * @param {SectionChoice} outer
 * @param {SectionChoice} inner
 */
function holds(outer, inner) {
  return outer.first <= inner.first && inner.last <= outer.last;
}

/**
 * Returns the ticked names after one box was pressed. A tick takes the subsections along, and taking one away also
 * unticks the sections around it.
 * @param {SectionChoice[]} choices
 * @param {string[]} ticked
 * @param {SectionChoice} pressed
 */
export function toggled(choices, ticked, pressed) {
  const isTicking = !ticked.includes(pressed.name);
  const isTickedNow = (/** @type {SectionChoice} */ each) =>
    holds(pressed, each) ? isTicking : ticked.includes(each.name) && !holds(each, pressed);
  return choices.filter(isTickedNow).map(({ name }) => name);
}

/**
 * Returns the names of this section and of all that end before it.
 * @param {SectionChoice[]} choices
 * @param {SectionChoice} end
 */
export function upTo(choices, end) {
  return choices.filter((each) => each.last < end.first || holds(end, each)).map(({ name }) => name);
}

/**
 * Returns the fewest names that stand for the ticked sections. A section is named only if all within it is ticked, so
 * one that has gained a subsection since its tick is not.
 * @param {SectionChoice[]} choices
 * @param {string[]} ticked
 */
export function outermost(choices, ticked) {
  const whole = choices.filter((outer) => choices.every((each) => !holds(outer, each) || ticked.includes(each.name)));
  return whole.filter((each) => !whole.some((outer) => outer !== each && holds(outer, each))).map(({ name }) => name);
}

/**
 * Returns the lines on screen of the named sections, or null if one of them is not there.
 * @param {State} state
 * @param {string[]} names
 */
export function linesOfSections(state, names) {
  const found = currentSections(state)?.choices.filter(({ name }) => names.includes(name)) ?? [];
  return found.length === names.length ? found : null;
}
