/** The entry point of the page that shows rendered blocks: a Markdown plan, an HTML plan's text, or a source. */

/** @import { Plan } from "../common/types.js" */

import { button, element } from "../common/dom.js";
import { startAnnotation } from "./annotation.js";
import { blockSurface } from "./block-surface.js";
import { blocksInView, blocksOn, linesOf, main, showBlocks } from "./blocks.js";
import { greetShell, on, showPlansWith, tell } from "./channel.js";
import { configureDiagrams, drawDiagrams, whenDrawn } from "./diagrams.js";
import { scrollToLine } from "./scrolling.js";
import { textOf } from "./surface.js";
import { hideWordChanges, showWordChanges } from "./word-changes.js";

const COPIED_MS = 1500;
const root = document.documentElement;
let plan = /** @type {Plan} */ (/** @type {unknown} */ ({ revision: 0, lines: [], source: false }));
let assetsVersion = -1;
const surface = blockSurface(() => plan);

/**
 * Runs `change`, and keeps the text that was being read where it was in the window.
 * @param {() => void} change
 */
function keepingPlace(change) {
  const line = surface.topLine();
  const tops = scrollY
    ? blocksInView().map(({ element }) => ({ element, top: element.getBoundingClientRect().top }))
    : [];
  change();
  const kept = tops.find((each) => each.element.isConnected);
  if (kept) scrollBy(0, kept.element.getBoundingClientRect().top - kept.top);
  else if (tops.length) scrollToLine(surface, line);
}

/** @param {Element} figure */
function addCopyButton(figure) {
  const copy = button(
    "Copy",
    async () => {
      await navigator.clipboard.writeText(textOf(figure.querySelector("code") ?? figure));
      copy.textContent = "Copied";
      setTimeout(() => copy.replaceChildren("Copy"), COPIED_MS);
    },
    { class: "quiet copy added-by-us" },
  );
  figure.append(copy);
}

/**
 * @param {Element} figure
 * @param {string} error
 */
function reportBrokenDiagram(figure, error) {
  tell({ type: "broken-diagram", revision: plan.revision, anchor: surface.anchorOf(figure), error });
}

function nameHeadings() {
  for (const [line, , , id] of plan.source ? [] : plan.outline) {
    const block = blocksOn(line, line)[0]?.element;
    const headings = block ? [block, ...block.querySelectorAll(":is(h1, h2, h3, h4, h5, h6)[data-l]")] : [];
    const heading = headings.find((each) => /^h\d$/.test(each.localName) && linesOf(each)[0] === line);
    if (heading && heading.id !== id) heading.id = id;
  }
}

function numberSourceLines() {
  for (const { element, first } of plan.source ? blocksOn(1, plan.lines.length) : []) {
    element.setAttribute("style", `counter-reset: line ${first - 1}`);
  }
}

/** One Han character is drawn differently in each language, so the browser must be told which. */
function languageOf(/** @type {string} */ sample) {
  /** @param {RegExp} script */
  const isIn = (script) => (sample.match(script)?.length ?? 0) > sample.length / 50;
  if (isIn(/[\p{sc=Hiragana}\p{sc=Katakana}]/gu)) return "ja";
  if (isIn(/\p{sc=Hangul}/gu)) return "ko";
  return isIn(/\p{sc=Han}/gu) ? "zh" : "en";
}

/** @param {ParentNode} parent */
function refreshImages(parent) {
  for (const image of assetsVersion > 0 ? parent.querySelectorAll("img") : []) {
    const url = URL.parse(image.src);
    if (url?.host !== location.host) continue;
    url.searchParams.set("version", String(assetsVersion));
    image.src = url.href;
  }
}

const emptyNote = element(
  "div",
  { class: "empty", role: "status", hidden: true },
  element("h2", {}, "This plan is empty"),
  element("p", {}, "It appears here as soon as the agent saves it."),
);
main.after(emptyNote);

on("settings", (settings) => {
  root.dataset.theme = settings.theme;
  configureDiagrams(settings.mermaid, reportBrokenDiagram, keepingPlace);
  if (assetsVersion !== settings.assetsVersion) {
    assetsVersion = settings.assetsVersion;
    refreshImages(main);
  }
});

showPlansWith((message) => {
  plan = message.plan;
  keepingPlace(() => {
    hideWordChanges();
    main.classList.toggle("as-source", plan.source);
    for (const made of showBlocks(plan)) {
      for (const figure of [made, ...made.querySelectorAll(".code")])
        if (figure.matches(".code")) addCopyButton(figure);
      refreshImages(made);
    }
    nameHeadings();
    numberSourceLines();
    // Setting it, even to what it is, lays the whole page out again.
    const language = languageOf(plan.lines.slice(0, 200).join("").slice(0, 10_000));
    if (root.lang !== language) root.lang = language;
  });
  document.title = plan.title;
  emptyNote.hidden = plan.blocks.length > 0;
  if (message.scroll && message.scroll.line > 1) scrollToLine(surface, message.scroll.line);
  drawDiagrams();
});

on("changes", ({ changes, oldBlocks, words }) => {
  keepingPlace(() => {
    hideWordChanges();
    if (words) showWordChanges(changes, oldBlocks, plan.lines);
  });
  drawDiagrams();
});

on("print", async () => {
  const { theme } = root.dataset;
  root.dataset.theme = "light";
  drawDiagrams();
  await whenDrawn();
  print();
  root.dataset.theme = theme;
  drawDiagrams();
});

const pins = startAnnotation(surface, false);
on("changes", pins.relocate);
main.addEventListener("drawn", pins.relocate);
main.addEventListener("toggle", pins.relocate, true);
greetShell();
