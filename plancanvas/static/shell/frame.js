/** The sandboxed frame: loads the right page into it, and keeps that page in step with the store. */

/** @import { FromFrame, Scroll, ToFrame } from "../common/types.js" */

import { byId, element, whenChanged } from "../common/dom.js";
import { currentMarks, isReadOnly, state, update, watch } from "./store.js";
import { pins } from "./threads.js";

const SANDBOX = "allow-scripts allow-forms allow-modals allow-downloads allow-popups allow-popups-to-escape-sandbox";
// How long a loaded page has to greet us before it counts as broken, or as another page.
const GREETING_MS = 1000;
const LOADING_MS = 20_000;
const MAX_ERROR_CHARS = 300;

/** @type {HTMLIFrameElement | undefined} */
let frame;
/** @type {MessagePort | undefined} */
let port;
let loaded = { url: "", isOwnPage: false, revision: 0 };
/** @type {Scroll} */
let scroll = { line: Number(sessionStorage.getItem(location.pathname)) || 1, y: 0, hash: "" };
let sync = () => {};
let greetingTimer = 0;
let hasGreeted = false;

/** @param {ToFrame} message */
export function tellFrame(message) {
  port?.postMessage(message);
}

export function focusFrame() {
  frame?.focus();
}

export function showPlanAgain() {
  loaded.url = "";
  load();
}

function load() {
  const { review, plan } = state;
  if (!review || (review.format === "html" && !plan)) return;
  const isOwnPage = review.format === "html" && state.mode === "plan";
  const revision = plan?.revision ?? 0;
  const page = `${review.pageName}?revision=${revision}&assets=${review.assetsVersion}`;
  const url = review.folderUrl + (isOwnPage ? page : "");
  if (url === loaded.url) return;
  // A new element for each kind of page, so that a plan's script can never speak as our own reader.
  if (!frame || isOwnPage !== loaded.isOwnPage || state.frameFailure) {
    frame?.remove();
    frame = element("iframe", { title: "Plan", sandbox: SANDBOX, allow: "fullscreen *; clipboard-write *", src: url });
    frame.classList.toggle("own-page", isOwnPage);
    frame.addEventListener("load", () => expectGreeting(GREETING_MS));
    byId("stage").append(frame);
    scroll = { ...scroll, y: 0, hash: "" };
  } else frame.contentWindow?.location.replace(url + scroll.hash);
  loaded = { url, isOwnPage, revision };
  disconnect();
  hasGreeted = false;
  expectGreeting(LOADING_MS);
  update({ frameTrouble: null, frameFailure: null });
}

function disconnect() {
  clearTimeout(greetingTimer);
  port?.close();
  port = undefined;
  sync = () => {};
}

/** @param {number} withinMs */
function expectGreeting(withinMs) {
  clearTimeout(greetingTimer);
  greetingTimer = setTimeout(() => {
    if (port) return;
    if (hasGreeted) update({ frameTrouble: { left: true, error: "" } });
    else fail(reasonForSilence());
  }, withinMs);
}

function reasonForSilence() {
  if (loaded.isOwnPage) return "Its page did not load, or left at once. Text and Source may still show it.";
  // There the frame's policy can only say 'self', which WebKit matches to nothing in a sandbox.
  if (location.hostname.startsWith("[")) return "Its frame did not start. In Safari, put localhost in place of [::1].";
  return "Its frame did not start. A content blocker may be stopping its scripts.";
}

/**
 * Whatever was on screen is gone, so nothing can be approved until the frame shows a plan again.
 * @param {string} reason
 */
function fail(reason) {
  update({ frameFailure: reason, shown: { revision: 0, changedAt: Number.NEGATIVE_INFINITY } });
}

/** @param {unknown} error */
function shortened(error) {
  return String(error).slice(0, MAX_ERROR_CHARS);
}

/** @param {number} revision */
function confirmShown(revision) {
  const before = state.shown.revision;
  update({ frameFailure: null });
  if (revision === before) return;
  // Not if the person chose that revision themselves.
  const isNews = before > 0 && state.revision === null;
  update({ shown: { revision, changedAt: isNews ? performance.now() : Number.NEGATIVE_INFINITY } });
}

/** Each page that greets us has been told nothing yet. */
function freshSync() {
  const tellSettings = whenChanged(tellFrame);
  let tellPins = whenChanged(tellFrame);
  /** @type {typeof state.plan} */
  let toldPlan = null;
  let toldChanges = "";
  return () => {
    const { review, plan, theme } = state;
    if (!review) return;
    const annotating = state.annotating && !isReadOnly();
    tellSettings({ type: "settings", theme, annotating, mermaid: review.mermaid, assetsVersion: review.assetsVersion });
    if (!plan) return;
    if (plan !== toldPlan) {
      const blocks = loaded.isOwnPage ? [] : plan.blocks;
      const html = Object.fromEntries(
        blocks.filter(([id]) => !toldPlan?.html[id]).map(([id]) => [id, plan.html[id] ?? ""]),
      );
      tellFrame({ type: "plan", plan: { ...plan, blocks, html }, scroll: toldPlan ? undefined : scroll });
      [toldPlan, toldChanges, tellPins] = [plan, "", whenChanged(tellFrame)];
    }
    const marks = currentMarks();
    const changes = marks && JSON.stringify([marks.base, marks.source, state.words]);
    if (marks && changes && changes !== toldChanges) {
      toldChanges = changes;
      tellFrame({ type: "changes", changes: marks.changes, oldBlocks: marks.oldBlocks, words: state.words });
    }
    const placed = pins();
    if (placed) tellPins({ type: "pins", pins: placed, active: state.editing ?? state.activeThread });
  };
}

/** @param {(message: FromFrame, isTrusted: boolean) => void} receive For what the person did in the frame. */
export function startFrame(receive) {
  /** @param {FromFrame} message An HTML plan's script can forge any of these. */
  function handle(message) {
    if (message.type === "shown") confirmShown(loaded.isOwnPage ? loaded.revision : message.revision);
    else if (message.type === "not-shown") fail(`Drawing it failed: ${shortened(message.error)}`);
    else if (message.type === "left") disconnect();
    else if (message.type === "scrolled") {
      const { line, y, hash } = message.scroll;
      scroll = { line: Number(line), y: Number(y), hash: /^#/.test(hash) ? String(hash) : "" };
      update({ topLine: scroll.line });
      // For printing from the browser's menu, which prints only as much of a frame as is visible.
      byId("stage").style.setProperty("--plan-height", `${Number(message.height)}px`);
    } else if (message.type === "picked" && loaded.isOwnPage) receive({ ...message, revision: loaded.revision }, false);
    else receive(message, !loaded.isOwnPage);
  }

  addEventListener("message", ({ source, data, ports }) => {
    if (!frame || source !== frame.contentWindow) return;
    if (data?.type === "failed") update({ frameTrouble: { left: false, error: shortened(data.error) } });
    if (data?.type !== "hello" || !ports[0]) return;
    disconnect();
    hasGreeted = true;
    port = ports[0];
    port.onmessage = (event) => handle(event.data);
    if (state.frameTrouble?.left) update({ frameTrouble: null });
    sync = freshSync();
    sync();
  });

  addEventListener("pagehide", () => sessionStorage.setItem(location.pathname, String(scroll.line)));
  watch(["review", "plan", "mode"], load);
  watch(
    [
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
    ],
    () => sync(),
  );
}
