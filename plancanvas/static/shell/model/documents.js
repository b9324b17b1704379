/** The documents of a plan. Its lines count through all of them, and the frame shows one at a time. */

/** @import { Anchor, Plan } from "../../common/types.js" */
/** @import { Change, Mark, PlanDocument, Span } from "../../common/wire.js" */
/** @import { State } from "./state.js" */

import { LINE_SUFFIX } from "../../common/constants.js";

/** @param {Plan | null} plan */
export function isFolder(plan) {
  return Boolean(plan?.documents[0]?.path);
}

/**
 * @param {State} state
 * @returns {PlanDocument | undefined}
 */
export function currentDocument({ plan, document }) {
  return plan?.documents.find(({ path }) => path === document) ?? plan?.documents[0];
}

/** @param {State} state */
export function showsHtml(state) {
  return (currentDocument(state) ?? state.review)?.format === "html";
}

/**
 * @param {Plan | null} plan
 * @param {number} line
 */
export function documentAt(plan, line) {
  return plan?.documents.findLast(({ offset }) => offset <= line) ?? plan?.documents[0];
}

/** @param {Change} change */
export function lineOfChange({ lines, after }) {
  return Math.max(lines?.[0] ?? after ?? 1, 1);
}

/** @param {Mark} change */
export function removesDocument({ kind, wasIn }) {
  return kind === "removed" && wasIn?.[1] === 0;
}

/**
 * @param {Plan | null} plan
 * @param {Change} change
 */
export function pathOfChange(plan, change) {
  return documentAt(plan, lineOfChange(change))?.path ?? "";
}

/**
 * @param {Plan | null} plan
 * @param {Anchor} anchor Its span, if it has one, is in that plan.
 */
export function pathOfAnchor(plan, { span, file = "" }) {
  return span ? (documentAt(plan, span[0])?.path ?? "") : file;
}

/**
 * As the document's file counts them. Line 0 is its name.
 * @param {Plan | null} plan
 * @param {Span} span
 */
export function ownLines(plan, [first, , last]) {
  const { path = "", offset = 0, last: end = last } = documentAt(plan, first) ?? {};
  return { path, first: first - offset, last: Math.min(last, end) - offset };
}

/**
 * The paths of those that have never been on screen, in any tab.
 * @param {State} state
 */
export function unopenedDocuments({ plan, review, opened }) {
  const paths = plan?.documents.map(({ path }) => path) ?? [];
  return paths.filter((path) => path && !opened.has(path) && !review?.opened.includes(path));
}

/**
 * The one to go on showing when a new plan comes. If it is gone, it is most likely the new one nearest to it in length.
 * @param {State} state
 * @param {PlanDocument[]} documents
 */
export function documentAfter(state, documents) {
  const path = currentDocument(state)?.path;
  if (path === undefined) return state.document;
  if (documents.some((each) => each.path === path)) return path;
  const known = state.plan?.documents.map((each) => each.path) ?? [];
  const fresh = documents.filter((each) => !known.includes(each.path));
  const { offset = 0, last = 0 } = currentDocument(state) ?? {};
  const differenceOf = (/** @type {PlanDocument} */ each) => Math.abs(each.last - each.offset - (last - offset));
  return fresh.sort((one, other) => differenceOf(one) - differenceOf(other))[0]?.path ?? null;
}

/**
 * The document that a relative link names, if it is one of the plan's.
 * @param {State} state
 * @param {string} address
 */
export function linkedDocument(state, address) {
  if (/^#|^$/.test(address)) return currentDocument(state);
  if (!isFolder(state.plan) || address.startsWith("/")) return undefined;
  const urlOf = (/** @type {string} */ path) => `file://${path.split("/").map(encodeURIComponent).join("/")}`;
  const folder = state.review?.file;
  const target = URL.parse(
    address.replace(LINE_SUFFIX, ""),
    urlOf(`${folder}/${currentDocument(state)?.path}`),
  )?.pathname;
  const addressOf = (/** @type {PlanDocument} */ { path }) => new URL(urlOf(`${folder}/${path}`)).pathname;
  // A wiki link has no ending.
  return state.plan?.documents.find((each) => [target, `${target}.md`].includes(addressOf(each)));
}
