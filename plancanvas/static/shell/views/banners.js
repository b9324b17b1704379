/** Draws the banners over the plan, and the placeholder while no plan is shown. */

/** @import { Frame } from "../frame.js" */
/** @import { Action, Banner } from "../model/banners.js" */

import { button, byId, element, fill } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { banners, placeholder } from "../model/banners.js";
import { modeForWords, shownHash } from "../model/revisions.js";
import { withdrawApproval } from "../sending.js";
import { memoize, state, update, watch } from "../store.js";
import { onDeliberatePress } from "./deliberate.js";

function showDifference() {
  const base = state.review?.approval.approvedRevision ?? null;
  update({ revision: null, base, words: true, mode: modeForWords(state) });
}

function openOfferedLink() {
  if (state.offeredLink) open(state.offeredLink, "_blank", "noopener,noreferrer");
  update({ offeredLink: null });
}

/**
 * @param {Frame} frame
 * @param {HTMLElement} amendmentDetails
 */
export function startBanners(frame, amendmentDetails) {
  /** @type {Record<Action, [label: string, act: () => void]>} */
  const buttons = {
    showLatest: [t("banner.showLatest"), () => update({ revision: null })],
    showAgain: [t("banner.showAgain"), frame.showAgain],
    showDifference: [t("banner.showDifference"), showDifference],
    showAmendment: [t("banner.showDifference"), () => update({ revision: null, base: null, words: true })],
    withdraw: [t("banner.withdraw"), withdrawApproval],
    dismiss: [t("banner.dismiss"), () => update({ frameProblem: null })],
    dismissLink: [t("banner.dismiss"), () => update({ linkProblem: null, offeredLink: null })],
    openLink: [t("link.open"), openOfferedLink],
  };

  /** @param {Banner} banner */
  function bannerElement({ tone, text, actions, isAmendment }) {
    const controls = actions.map((action) => {
      const [label, act] = buttons[action];
      if (action !== "withdraw") return button(label, act);
      const control = button(label, () => {});
      return onDeliberatePress(control, act);
    });
    return element(
      "div",
      { class: `banner ${tone}` },
      element("span", {}, text),
      ...controls,
      isAmendment && amendmentDetails,
    );
  }

  const drawBanners = memoize((/** @type {Banner[]} */ shown) => fill(byId("banners"), ...shown.map(bannerElement)));
  const drawPlaceholder = memoize((/** @type {ReturnType<typeof placeholder>} */ content) => {
    const { title, text, canRetry, isLoading } = content;
    const progress = isLoading && element("progress", { "aria-label": text });
    const retry = canRetry && button(t("placeholder.retry"), frame.showAgain);
    fill(byId("placeholder"), title && element("h2", {}, title), element("p", {}, text), progress, retry);
  });
  watch(() => drawBanners(banners(state)));
  watch(() => {
    byId("placeholder").hidden = Boolean(shownHash(state));
    drawPlaceholder(placeholder(state));
  });
}
