/** A WebSocket that comes back by itself. */

/** @typedef {"connecting" | "open" | "lost" | "wrong-link" | "gone"} Connection */

/** @type {Record<number, Connection>} */
const REFUSALS = { 4401: "wrong-link", 4404: "gone" };
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 1000;

/**
 * @param {string} path
 * @param {object} handlers
 * @param {() => object} handlers.greeting The first message of each connection, with the secret.
 * @param {(message: any) => void} handlers.receive
 * @param {(connection: Connection) => void} handlers.changed
 * @returns {(message: object) => void} Sends, if connected.
 */
export function keepConnected(path, { greeting, receive, changed }) {
  /** @type {WebSocket | undefined} */
  let socket;
  let delay = FIRST_RETRY_MS;

  function connect() {
    const opened = new WebSocket(`ws://${location.host}${path}`);
    socket = opened;
    opened.onopen = () => opened.send(JSON.stringify(greeting()));
    opened.onmessage = (event) => {
      const message = JSON.parse(event.data);
      delay = FIRST_RETRY_MS;
      if (message.type !== "error") changed("open");
      receive(message);
    };
    opened.onclose = ({ code }) => {
      changed(REFUSALS[code] ?? "lost");
      if (!REFUSALS[code]) retryLater();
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
