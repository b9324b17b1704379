/** Draws the side pane: code that the plan names, why it was not found, or the files touched since approval. */

/** @import { Reference } from "../../common/wire.js" */
/** @import { Frame } from "../frame.js" */
/** @import { CodeView } from "../model/state.js" */
/** @import { ReferenceActions } from "../references.js" */

import { button, byId, element, fill, setText } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { errorMessage } from "../model/error-messages.js";
import { isReadOnly } from "../model/permissions.js";
import { lackInWords, notFound } from "../model/references.js";
import { allMessages } from "../model/threads.js";
import { memoize, onChange, state, update, watch } from "../store.js";
import { auditView } from "./audit-view.js";
import { folderView, headingIn, pickLinesByKeys, renderedView, showOther, sourceView } from "./code-view.js";
import { icon } from "./icon.js";

/** @typedef {{told: boolean, canAsk: boolean, hasNext: boolean}} BannerOptions */

/**
 * Returns whether a comment already says that this reference was not found.
 * @param {Reference} reference
 */
function isTold(reference) {
  const text = lackInWords(reference);
  return [...state.comments.values(), ...allMessages(state)].some((each) => each.text === text);
}

/** @param {CodeView} view */
function chooser({ path, lines, reference }) {
  const candidates = reference?.candidates ?? [];
  if (!candidates.some(([each]) => each === path)) return null;
  const options = candidates.map(([each]) => element("option", { value: each, selected: each === path }, each));
  const select = element("select", { "aria-label": t("pane.choose") }, ...options);
  select.addEventListener("change", () => {
    const line = candidates[select.selectedIndex]?.[1];
    showOther(select.value, line ? [line, line] : lines);
  });
  return element("label", { class: "banner" }, t("pane.several", { count: candidates.length }), select);
}

/**
 * @param {CodeView} view
 * @param {BannerOptions} options
 * @param {ReferenceActions} actions
 */
function referenceBanner({ reference, path }, { told, canAsk, hasNext }, actions) {
  if (!reference || reference.status === "found") return null;
  if (reference.status === "new") return element("div", { class: "banner good" }, t("reference.new"));
  const { nearest } = reference;
  const isElsewhere = /[./]/.test(nearest) && nearest !== path;
  return element(
    "div",
    { class: "banner warn" },
    element("span", {}, lackInWords(reference)),
    isElsewhere && button(t("reference.showNearest"), () => showOther(nearest)),
    button(told ? t("reference.told") : t("reference.tell"), actions.tellAgent, { disabled: told || !canAsk }),
    hasNext && button(t("reference.next"), actions.showNextNotFound),
  );
}

/**
 * @param {Frame} frame
 * @param {ReferenceActions} actions
 */
export function startPane(frame, actions) {
  const pane = byId("pane");
  const title = element("h2", { id: "pane-title", dir: "auto" });
  const above = element("div");
  const body = element("div", { class: "body", tabindex: 0, role: "group", "aria-labelledby": "pane-title" });
  const quote = button("", actions.quote, { class: "quiet" });
  const comment = button(t("pane.comment"), actions.comment, { class: "quiet" });
  const asSource = button(t("toolbar.source"), () => drawCode(asSource.ariaPressed !== "true"), { class: "quiet" });
  const close = () => {
    update({ pane: null });
    frame.focus();
  };
  const closing = button(icon("close"), close, { class: "quiet", "aria-label": t("pane.close") });
  fill(pane, element("div", { class: "head" }, title, asSource, quote, comment, closing), above, body);
  pickLinesByKeys(body);

  /** @param {boolean} isSource */
  function drawCode(isSource) {
    const { lines, html, entries, error, path = "" } = state.code ?? {};
    asSource.hidden = html === undefined;
    asSource.ariaPressed = String(isSource);
    if (html !== undefined && !isSource) fill(body, renderedView(html, path));
    else if (lines) fill(body, sourceView(lines));
    else
      fill(body, entries && folderView(entries, path), error && element("p", { class: "note" }, errorMessage(error)));
    drawPicked();
    if (!state.code) return;
    const first = Math.min(state.pickedLines?.[0] ?? 1, lines?.length ?? 1);
    const row = body.querySelector(`[data-line="${first}"]`);
    body.scrollTo(0, row instanceof HTMLElement ? row.offsetTop - body.clientHeight / 4 : 0);
    if (state.pane !== "audit" && state.pane?.heading) headingIn(body, state.pane.heading)?.scrollIntoView();
  }

  function drawPicked() {
    const rows = body.querySelector(".lines")?.children ?? [];
    const [first = 0, last = 0] = state.pickedLines ?? [];
    for (const row of body.querySelectorAll(".picked")) row.classList.remove("picked");
    for (let line = first; line && line <= Math.min(last, rows.length); line++) rows[line - 1]?.classList.add("picked");
    quote.hidden = isReadOnly(state) || !first || first > rows.length;
    setText(quote, first === last ? t("pane.quoteLine", { line: first }) : t("pane.quoteLines", { first, last }));
  }

  const drawAudit = memoize((/** @type {Parameters<typeof auditView> | null} */ shown) => {
    if (shown) fill(body, ...auditView(...shown));
  });
  const drawAbove = memoize((/** @type {[CodeView | null, BannerOptions]} */ [view, options]) => {
    const hadFocus = above.contains(document.activeElement);
    fill(above, view && chooser(view), view && referenceBanner(view, options, actions));
    if (!hadFocus) return;
    const controls = [...above.querySelectorAll("button"), ...above.querySelectorAll("select")];
    const lastEnabled = controls.findLast((control) => !control.disabled);
    (lastEnabled ?? body).focus();
  });

  function takeFocus() {
    // The frame may take the focus back, as the click in it ends.
    if (state.pane && !pane.contains(document.activeElement)) requestAnimationFrame(() => body.focus());
  }

  /** Starts the body afresh and scrolls to the picked lines. Picking other lines must do neither. */
  function resetBody() {
    if (state.pane === "audit") update({ code: null, pickedLines: null });
    drawAudit(null);
    drawCode(state.pickedLines !== null);
  }

  watch(() => {
    pane.hidden = !state.pane;
  });
  onChange(() => state.pane, takeFocus);
  onChange(() => [state.pane, state.code], resetBody);
  watch(drawPicked);
  watch(() => {
    const view = state.pane === "audit" ? null : state.pane;
    const canAsk = !isReadOnly(state);
    setText(title, view ? (state.code?.path ?? (view.path || (view.reference?.text ?? ""))) : t("audit.title"));
    title.title = title.textContent;
    comment.hidden = !view?.reference || !canAsk;
    const told = view?.reference !== undefined && isTold(view.reference);
    drawAbove([view, { told, canAsk, hasNext: notFound(state).length > 1 }]);
    const asked = allMessages(state).flatMap((each) => (each.kind === "chat" && !each.fromAgent ? each.text : []));
    if (state.pane === "audit" && !state.audit) update({ pane: null });
    else if (state.pane === "audit" && state.audit) drawAudit([state.audit, { canAsk, asked }]);
  });
}
