/** Tells the person what happened while they looked elsewhere: in the tab, on the desktop, and by screen reader. */

import { byId, element } from "../../common/dom.js";
import { counted } from "../../common/words.js";
import { currentMarks, state, warn, watch } from "../store.js";

const NOTIFY = "plancanvas:notify";
const KEPT_ANNOUNCEMENTS = 5;
const SPOKEN_CHARS = 300;

/** @param {string} text */
export function announce(text) {
  const log = byId("announcer");
  log.append(element("p", {}, text));
  if (log.childElementCount > KEPT_ANNOUNCEMENTS) log.firstElementChild?.remove();
}

function wantsNotifications() {
  return "Notification" in window && Notification.permission === "granted" && localStorage.getItem(NOTIFY) === "on";
}

function startNotifySetting() {
  const setting = /** @type {HTMLInputElement} */ (byId("notify"));
  setting.checked = wantsNotifications();
  setting.disabled = !("Notification" in window);
  setting.addEventListener("change", async () => {
    localStorage.setItem(NOTIFY, setting.checked ? "on" : "off");
    if (!setting.checked || (await Notification.requestPermission()) === "granted") return;
    setting.checked = false;
    warn("The browser blocks notifications from this address. Allow them in its site settings.");
  });
}

function startTurns() {
  let wasMyTurn = true;
  watch(["review", "plan", "connection"], () => {
    if (!state.review) return;
    const isMyTurn = state.review.yourTurn && state.connection === "open";
    const title = state.plan?.title ?? state.review.name;
    document.title = `${isMyTurn ? "● Your turn · " : ""}${title}`;
    const icon = `/static/common/icon${isMyTurn ? "-your-turn" : ""}.svg`;
    if (state.connection !== "open") return;
    if (byId("icon").getAttribute("href") !== icon) byId("icon").setAttribute("href", icon);
    if (isMyTurn && !wasMyTurn && !document.hasFocus() && wantsNotifications()) {
      new Notification("Your turn", { body: title, tag: location.pathname }).onclick = () => focus();
    }
    wasMyTurn = isMyTurn;
  });
}

function startAnnouncements() {
  /** @type {Set<string> | undefined} */
  let heard;
  let revision = 0;
  watch(["messages"], () => {
    if (!state.review) return;
    for (const { id, fromAgent, kind, text } of state.messages.values()) {
      if (fromAgent && heard && !heard.has(id)) {
        announce(`The agent ${kind === "question" ? "asks" : "says"}: ${text.slice(0, SPOKEN_CHARS)}`);
      }
    }
    heard = new Set(state.messages.keys());
  });
  watch(["marks"], () => {
    const marks = currentMarks();
    if (!marks || marks.revision === revision) return;
    if (revision) announce(`Now showing revision ${marks.revision}, with ${counted(marks.changes.length, "change")}.`);
    revision = marks.revision;
  });
}

export function startAttention() {
  startNotifySetting();
  startTurns();
  startAnnouncements();
}
