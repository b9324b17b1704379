/** Every review, live, with those that wait for the person first. */

import { arrange, byId, element, fill, setText, whenChanged } from "../common/dom.js";
import { keepConnected } from "../common/socket.js";
import { shortTime } from "../common/words.js";

/**
 * @typedef {object} Entry
 * @property {string} key
 * @property {string} url
 * @property {string} title
 * @property {string} name
 * @property {string} project
 * @property {string} updatedAt
 * @property {import("../common/types.js").Presence} presence
 * @property {number} pending
 * @property {boolean} approved
 * @property {boolean} yourTurn
 */

const SECRET = "plancanvas:inbox";
const GROUPS = ["Waiting for you", "With the agent", "Ended"];
const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? localStorage.getItem(SECRET) ?? "";
const headings = GROUPS.map((name) => element("h2", {}, name));
/** @type {Map<string, ReturnType<typeof createRow>>} */
let rows = new Map();

/**
 * @param {Entry} entry
 * @returns {number} An index into GROUPS.
 */
function groupOf({ yourTurn, presence }) {
  return yourTurn ? 0 : presence === "ended" ? 2 : 1;
}

/** @param {Entry} entry */
function standing({ presence, pending, approved }) {
  if (pending) return `${pending} not delivered`;
  if (approved) return "Approved";
  if (presence === "ended") return "Ended";
  return presence === "waiting" ? "Nobody is listening" : `Agent is ${presence}`;
}

function createRow() {
  const root = element("a");
  const draw = whenChanged((/** @type {Entry} */ entry) => {
    root.href = entry.url;
    root.dataset.standing = entry.pending ? "queued" : entry.approved ? "approved" : entry.presence;
    fill(
      root,
      element("strong", { dir: "auto" }, entry.title),
      element("span", { class: "standing" }, standing(entry)),
      element("span", { class: "muted" }, `${entry.project} / ${entry.name}`),
      element("time", { class: "muted", datetime: entry.updatedAt }, shortTime(entry.updatedAt)),
    );
  });
  return { root, draw };
}

/**
 * @param {string} title
 * @param {string} command
 * @param {string} advice
 */
function showNote(title, command, advice) {
  const words = element("p", {}, element("code", {}, command), advice);
  fill(byId("reviews"), element("div", { class: "empty" }, element("h2", {}, title), words));
}

/** @param {Entry[]} entries */
function draw(entries) {
  localStorage.setItem(SECRET, token);
  rows = new Map(entries.map(({ key }) => [key, rows.get(key) ?? createRow()]));
  for (const entry of entries) rows.get(entry.key)?.draw(entry);
  const groups = Map.groupBy(entries, groupOf);
  const listed = headings.flatMap((heading, index) => {
    const members = groups.get(index)?.flatMap(({ key }) => rows.get(key)?.root ?? []);
    return members ? [heading, ...members] : [];
  });
  arrange(byId("reviews"), listed);
  if (!entries.length) showNote("No reviews yet", "plancanvas open FILE", " starts one. Ask your agent to run it.");

  const waiting = groups.get(0)?.length ?? 0;
  setText(byId("summary"), waiting ? `${waiting} waiting for you` : "Nothing is waiting for you");
  document.title = waiting ? `(${waiting}) Reviews` : "Reviews";
  const icon = `/static/common/icon${waiting ? "-your-turn" : ""}.svg`;
  if (byId("icon").getAttribute("href") !== icon) byId("icon").setAttribute("href", icon);
}

addEventListener("hashchange", () => location.reload());
keepConnected("/api/inbox", {
  greeting: () => ({ token }),
  receive: (message) => message.type === "inbox" && draw(message.reviews),
  changed(connection) {
    if (connection === "lost") setText(byId("summary"), "Disconnected. Any plancanvas review brings it back.");
    if (connection !== "wrong-link") return;
    setText(byId("summary"), "");
    showNote("This page needs its full link", "plancanvas status", " prints it, as “url”.");
  },
});
