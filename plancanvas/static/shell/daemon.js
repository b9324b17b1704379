/** Puts what the daemon pushes into the store, and tells it what this tab wants to see. */

/** @import { Connection } from "../common/socket.js" */

import { PAGE_BUILD } from "../common/build.js";
import { whenChanged } from "../common/dom.js";
import { keepConnected } from "../common/socket.js";
import { patchFor, viewRequest } from "./model/pushes.js";
import { shownHash, shownRevision } from "./model/revisions.js";
import { api, token } from "./session.js";
import { state, update, watch } from "./store.js";

/** @typedef {ReturnType<typeof startDaemon>} Daemon */

/** @param {Connection} connection */
function noteConnection(connection) {
  // A deleted review is still deleted when the daemon stops.
  if (state.connection !== "gone" || connection !== "lost") update({ connection });
}

/** @returns {(message: object) => void} */
function connect() {
  if (!token || !/^\/api\/session\/[0-9a-f]{12}$/.test(api)) {
    update({ connection: "wrong-link" });
    return () => {};
  }
  return keepConnected(`${api}/socket`, {
    greeting: () => ({ token, build: PAGE_BUILD, ...viewRequest(state) }),
    changed: noteConnection,
    receive: (push) => update(patchFor(state, push)),
  });
}

export function startDaemon() {
  const send = connect();
  const sendView = whenChanged(send);
  watch(["mode", "revision", "base", "comments", "outbox", "revisions"], () => sendView(viewRequest(state)));

  return {
    markRead() {
      const revision = shownRevision(state);
      if (revision) send({ type: "read", revision, sha256: shownHash(state) });
      update({ base: null });
    },

    /**
     * @param {string} thread
     * @param {boolean} resolved
     */
    setResolved(thread, resolved) {
      send({ type: "resolve", thread, resolved });
    },
  };
}
