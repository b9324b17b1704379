/** A WebSocket that comes back by itself. */

/** @typedef {"connecting" | "open" | "lost" | "wrong-link" | "gone"} Connection */

/** @type {Record<number, Connection>} */
const REFUSALS = { 4401: "wrong-link", 4404: "gone" };
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 1000;
// A daemon with a new database may answer before the `open` that started it has brought the review back.
const TRIES_WHEN_GONE = 10;

/**
 * @param {string} path
 * @param {object} handlers
 * @param {() => object} handlers.greeting The first message of each connection, with the secret.
 * @param {(push: import("./wire.js").Push) => void} handlers.receive
 * @param {(connection: Connection) => void} handlers.changed
 * @returns {(message: object) => void} Sends, if connected.
 */
export function keepConnected(path, { greeting, receive, changed }) {
  /** @type {WebSocket | undefined} */
  let socket;
  let delay = FIRST_RETRY_MS;
  let triesLeft = 0;

  function connect() {
    const opened = new WebSocket(`ws://${location.host}${path}`);
    socket = opened;
    opened.onopen = () => opened.send(JSON.stringify(greeting()));
    opened.onmessage = (event) => {
      const message = JSON.parse(event.data);
      if (message.type !== "error") {
        delay = FIRST_RETRY_MS;
        triesLeft = TRIES_WHEN_GONE;
        changed("open");
      }
      receive(message);
    };
    opened.onclose = ({ code }) => {
      const connection = REFUSALS[code] ?? "lost";
      changed(connection);
      if (connection === "gone") triesLeft -= 1;
      if (connection === "lost" || (connection === "gone" && triesLeft > 0)) retryLater();
    };
  }

  function retryLater() {
    // Browsers slow down a WebSocket that keeps failing, by up to a minute. They do not slow down a fetch.
    setTimeout(() => fetch("/health").then(connect, retryLater), delay);
    delay = Math.min(delay * 2, LONGEST_RETRY_MS);
  }

  connect();
  return (message) => {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
}
