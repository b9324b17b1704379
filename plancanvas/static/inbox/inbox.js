/** The inbox page. It lists every review, live, and puts those that wait for the person first. */

/** @import { InboxEntry } from "../common/wire.js" */

import "../common/labels.js";
import { PAGE_BUILD, reloadFor } from "../common/build.js";
import { arrange, byId, element, fill, setText, whenChanged } from "../common/dom.js";
import { keepConnected } from "../common/socket.js";
import { browserStorage, INBOX_SECRET } from "../common/storage.js";
import { t, tParts } from "../common/text.js";
import { hanLanguageOf } from "../common/unspaced.js";
import { shortTime } from "../common/words.js";
import { groupOf, standingOf } from "./standing.js";

const GROUPS = {
  yours: t("inbox.groupYours"),
  agents: t("inbox.groupAgents"),
  work: t("inbox.groupWork"),
  ended: t("inbox.groupEnded"),
};

/**
 * @param {string} task
 * @param {InboxEntry["progress"]} progress
 */
function taskLine(task, progress) {
  const count = progress && t("header.tasksDone", { done: progress.done, count: progress.total });
  return element("span", { class: "task muted" }, [count, task].filter(Boolean).join(" · "));
}

function createRow() {
  const root = element("a");
  const draw = whenChanged((/** @type {InboxEntry} */ entry) => {
    const standing = standingOf(entry);
    root.href = entry.url;
    root.dataset.standing = standing.name;
    fill(
      root,
      element("strong", { dir: "auto", lang: hanLanguageOf(entry.title) }, entry.title),
      element("span", { class: "standing" }, standing.text),
      element("span", { class: "muted" }, `${entry.project} / ${entry.name}`),
      element("time", { class: "muted", datetime: entry.updatedAt }, shortTime(entry.updatedAt)),
      standing.task && taskLine(standing.task, entry.progress),
    );
  });
  return { root, draw };
}

/**
 * @param {string} title
 * @param {(string | Element)[]} advice
 */
function showNote(title, advice) {
  fill(byId("reviews"), element("div", { class: "empty" }, element("h2", {}, title), element("p", {}, ...advice)));
}

/** @returns {(entries: InboxEntry[]) => void} A function that draws the list. */
function createList() {
  const groups = Object.entries(GROUPS).map(([group, name]) => ({ group, heading: element("h2", {}, name) }));
  /** @type {Map<string, ReturnType<typeof createRow>>} */
  let rows = new Map();
  return (entries) => {
    rows = new Map(entries.map(({ key }) => [key, rows.get(key) ?? createRow()]));
    for (const entry of entries) rows.get(entry.key)?.draw(entry);
    const listed = groups.flatMap(({ group, heading }) => {
      const members = entries.filter((entry) => groupOf(entry) === group);
      return members.length ? [heading, ...members.flatMap(({ key }) => rows.get(key)?.root ?? [])] : [];
    });
    arrange(byId("reviews"), listed);
    if (entries.length) return;
    showNote(t("inbox.empty"), tParts("inbox.emptyAdvice", { command: element("code", {}, "plancanvas open FILE") }));
  };
}

/** @param {number} count The number of reviews that wait for the person. */
function drawSummary(count) {
  setText(byId("summary"), count ? t("inbox.waiting", { count }) : t("inbox.noneWaiting"));
  document.title = count ? t("inbox.titleWaiting", { count }) : t("inbox.title");
  const icon = `/static/common/icon${count ? "-your-turn" : ""}.svg`;
  if (byId("icon").getAttribute("href") !== icon) byId("icon").setAttribute("href", icon);
}

function startInbox() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? browserStorage.read(INBOX_SECRET) ?? "";
  const drawList = createList();
  addEventListener("hashchange", () => location.reload());
  keepConnected("/api/inbox", {
    greeting: () => ({ token, build: PAGE_BUILD }),
    receive(push) {
      if (push.type !== "inbox") return;
      browserStorage.write(INBOX_SECRET, token);
      if (push.build !== PAGE_BUILD && reloadFor(push.build)) return;
      drawList(push.reviews);
      drawSummary(push.reviews.filter((entry) => entry.yourTurn).length);
    },
    changed(connection) {
      if (connection === "refused") setText(byId("summary"), t("error.forbidden"));
      if (connection === "lost") setText(byId("summary"), t("inbox.lost"));
      if (connection !== "wrong-link") return;
      const command = element("code", {}, "plancanvas status");
      setText(byId("summary"), "");
      showNote(t("inbox.wrongLink"), tParts("inbox.wrongLinkAdvice", { command }));
    },
  });
}

startInbox();
