/** Draws what has been touched since the approval: a summary in the header, and the files in the pane. */

/** @import { Audit, Touched } from "../../common/wire.js" */

import { button, byId, element, fill } from "../../common/dom.js";
import { listOf, t } from "../../common/text.js";
import { errorMessage } from "../model/error-messages.js";
import { auditSummary } from "../model/references.js";
import { showCode } from "../references.js";
import { sendWords } from "../sending.js";
import { memoize, state, update, watch } from "../store.js";

const MAX_ROWS = 500;
const NAMES = {
  added: t("audit.added"),
  modified: "",
  deleted: t("audit.deleted"),
  renamed: t("audit.renamed"),
  lock: t("audit.lock"),
  test: t("audit.test"),
  keep: t("audit.wasToStay"),
  remain: t("audit.wasNotToGo"),
  delete: t("audit.wasToGo"),
};

/** @param {{added?: number, removed?: number}} counts */
function lineCounts({ added, removed }) {
  const parts = [element("span", { class: "more" }, `+${added}`), element("span", { class: "less" }, `−${removed}`)];
  return added !== undefined && element("span", { class: "counts" }, ...parts);
}

/**
 * @param {Touched} file
 * @param {string} question
 * @param {{canAsk: boolean, asked: string[]}} asking
 */
function rowOf(file, question, { canAsk, asked }) {
  const { path, change, kind, despite } = file;
  const remarks = listOf([change, kind, despite].flatMap((name) => (name && NAMES[name]) || []));
  const isAsked = asked.includes(question);
  const label = { class: "quiet", disabled: isAsked || !canAsk, "aria-label": t("audit.askAbout", { path }) };
  return element(
    "li",
    {},
    button(path, () => showCode({ path, lines: null }), { class: "quiet path" }),
    remarks && element("span", { class: "muted" }, remarks),
    lineCounts(file),
    button(isAsked ? t("audit.asked") : t("audit.ask"), () => sendWords(question), label),
  );
}

/**
 * @param {Audit} audit
 * @param {Parameters<typeof rowOf>[2]} asking
 */
export function auditView({ unplanned, against, untouched, planned, alongside, otherWorktrees, error }, asking) {
  const note = otherWorktrees.length > 0 && t("audit.elsewhere", { paths: listOf(otherWorktrees) });
  if (error) return [errorMessage(error), t("audit.askForBase")].map((words) => element("p", { class: "note" }, words));
  const whyChanged = (/** @type {string} */ path) => t("audit.whyChanged", { path });
  /** @type {[string, Touched[], (path: string) => string][]} */
  const sections = [
    [t("audit.unplanned"), unplanned, whyChanged],
    [t("audit.against"), against, (path) => t("audit.whyAgainst", { path })],
    [t("audit.untouched"), untouched, (path) => t("audit.whyUntouched", { path })],
    [t("audit.planned"), planned, (path) => t("audit.whatChanged", { path })],
    [t("audit.alongside"), alongside, whyChanged],
  ];
  const lists = sections.flatMap(([heading, files, questionOn]) => {
    const rows = files.slice(0, MAX_ROWS).map((file) => rowOf(file, questionOn(file.path), asking));
    const rest = files.length > MAX_ROWS && element("li", {}, t("audit.more", { count: files.length - MAX_ROWS }));
    const list = element("ul", { class: "files", "aria-label": heading }, ...rows, rest);
    return files.length ? [element("h3", {}, heading), list] : [];
  });
  return [element("p", { class: "note" }, t("audit.limit")), ...lists, note && element("p", { class: "note" }, note)];
}

export function startAuditSummary() {
  const control = byId("touched");
  control.addEventListener("click", () => update({ pane: state.pane === "audit" ? null : "audit" }));
  const draw = memoize((/** @type {[ReturnType<typeof auditSummary>, boolean]} */ [summary, isUnknown]) => {
    control.hidden = !summary;
    if (!summary || isUnknown) return fill(control, t("audit.unknown"));
    const { changed, surprises } = summary;
    return fill(
      control,
      t("audit.changed", { count: changed }),
      changed > 0 && lineCounts(summary),
      surprises > 0 && element("span", { class: "badge warn" }, t("audit.surprises", { count: surprises })),
    );
  });
  watch(() => draw([auditSummary(state), Boolean(state.audit?.error)]));
}
