/** Draws a tab for each document of a folder, with its changes, its comments and whether it has been opened. */

/** @import { Stepping } from "../stepping.js" */

import { arrange, button, byId, element, fill } from "../../common/dom.js";
import { t } from "../../common/text.js";
import {
  currentDocument,
  isFolder,
  pathOfAnchor,
  pathOfChange,
  removesDocument,
  unopenedDocuments,
} from "../model/documents.js";
import { currentMarks } from "../model/revisions.js";
import { openPins } from "../model/threads.js";
import { showDocument } from "../navigation.js";
import { memoize, state, watch } from "../store.js";
import { badge, unopenedDot } from "./badge.js";

const ROW_PADDING_PIXELS = 10;

/** @typedef {{path: string, changes: number, comments: number, isUnopened: boolean, removal?: string}} Entry */

/** @returns {Entry[]} The documents in reading order. Removed ones come last, each with the id of its removal. */
function entries() {
  const { plan } = state;
  const marked = currentMarks(state)?.changes ?? [];
  const removals = marked.filter(removesDocument);
  const edits = marked.filter((change) => !removals.includes(change));
  const changes = Map.groupBy(edits, (change) => pathOfChange(plan, change));
  const comments = Map.groupBy(openPins(state), (pin) => pathOfAnchor(plan, pin.anchor));
  const unopened = unopenedDocuments(state);
  return [
    ...(plan?.documents ?? []).map(({ path }) => ({
      path,
      changes: changes.get(path)?.length ?? 0,
      comments: comments.get(path)?.length ?? 0,
      isUnopened: unopened.includes(path),
    })),
    ...removals.map(({ id, wasIn }) => ({
      path: wasIn?.[0] ?? "",
      changes: 1,
      comments: 0,
      isUnopened: false,
      removal: id,
    })),
  ];
}

/** @param {Entry} entry */
function inWords({ path, changes, comments, isUnopened }) {
  const counts = [
    changes && t("changes.count", { count: changes }),
    comments && t("outline.comments", { count: comments }),
  ];
  return [path, isUnopened && t("documents.unopened"), ...counts].filter(Boolean).join(" · ");
}

/** @param {() => void} go */
function createTab(go) {
  const root = button("", go, { class: "quiet" });
  const draw = memoize((/** @type {Entry} */ { path, changes, comments, isUnopened, removal }) => {
    root.title = removal ? t("documents.removed", { path }) : isUnopened ? t("documents.unopened") : "";
    fill(
      root,
      element(removal ? "del" : "span", { dir: "auto" }, path),
      isUnopened && unopenedDot(),
      badge("change", changes),
      badge("comment", comments),
    );
  });
  return { root, draw };
}

/** @param {Stepping} stepping */
export function startDocuments(stepping) {
  const list = byId("documents");
  /** @type {Map<string, ReturnType<typeof createTab>>} */
  let tabs = new Map();
  // The picker shows at the row's end while there are more tabs than fit.
  const picker = element("select", { class: "quiet", "aria-label": t("documents.choose") });
  picker.addEventListener("change", () => {
    showDocument(picker.value);
    picker.value = "";
  });
  const fitPicker = () => {
    const width = [...tabs.values()].reduce((sum, tab) => sum + tab.root.offsetWidth, 0);
    picker.hidden = width < list.clientWidth - ROW_PADDING_PIXELS;
  };
  new ResizeObserver(fitPicker).observe(list);
  const drawPicker = memoize((/** @type {Entry[]} */ listed) => {
    const options = listed.map((entry) => element("option", { value: entry.path }, inWords(entry)));
    fill(picker, element("option", { value: "" }, t("documents.all", { count: listed.length })), ...options);
  });
  const keepInView = memoize((/** @type {[string, boolean]} */ [path]) =>
    tabs.get(path)?.root.scrollIntoView({ block: "nearest", inline: "nearest" }),
  );

  watch(() => {
    list.hidden = !isFolder(state.plan);
    // The counts stay as they are until those of a new revision have come.
    if (list.hidden || (tabs.size && !currentMarks(state))) return;
    const current = currentDocument(state)?.path ?? "";
    const listed = entries();
    drawPicker(listed.filter((entry) => !entry.removal));
    tabs = new Map(
      listed.map((entry) => {
        const { path, removal } = entry;
        const tab =
          tabs.get(removal ?? path) ?? createTab(() => (removal ? stepping.show(removal) : showDocument(path)));
        tab.draw(entry);
        tab.root.ariaCurrent = !removal && path === current ? "page" : null;
        return [removal ?? path, tab];
      }),
    );
    arrange(list, [...[...tabs.values()].map((tab) => tab.root), picker]);
    fitPicker();
    // The current tab is scrolled into view again when the counts arrive, since they widen the tabs.
    keepInView([current, Boolean(currentMarks(state))]);
  });
}
