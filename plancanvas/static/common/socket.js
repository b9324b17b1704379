/** Keeps a WebSocket to the daemon connected, and reconnects when it is lost. */

/** @typedef {"connecting" | "open" | "lost" | "refused" | "wrong-link" | "gone"} Connection */

/** @type {Record<number, Connection>} */
const REFUSALS = { 4401: "wrong-link", 4404: "gone" };
// A request that is taking long fires this event on the window, to have the connection tested.
export const NO_ANSWER = "plancanvas:no-answer";
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 1000;
const ANSWER_MS = 3000;
// A daemon with a new database may answer before the `open` that started it has brought the review back.
const TRIES_WHEN_GONE = 10;

/**
 * @param {string} path
 * @param {object} handlers
 * @param {() => object} handlers.greeting The first message of each connection, with the secret.
 * @param {(push: import("./wire.js").Push) => void} handlers.receive
 * @param {(connection: Connection) => void} handlers.changed
 * @param {WebSocket} [handlers.begun] A socket that was opened to that path already, and is not yet used.
 * @returns {(message: object) => void} A function that sends a message, or drops it while disconnected.
 */
export function keepConnected(path, { greeting, receive, changed, begun }) {
  /** @type {WebSocket | undefined} */
  let socket;
  let delay = FIRST_RETRY_MS;
  let triesLeft = 0;
  let answerTimer = 0;

  function connect(opened = new WebSocket(`${location.origin.replace("http", "ws")}${path}`)) {
    socket = opened;
    opened.onopen = () => send(greeting());
    if (opened.readyState === WebSocket.OPEN) send(greeting());
    opened.onmessage = (event) => {
      clearTimeout(answerTimer);
      const message = JSON.parse(event.data);
      if (message.type !== "error") {
        delay = FIRST_RETRY_MS;
        triesLeft = TRIES_WHEN_GONE;
        changed("open");
      }
      receive(message);
    };
    opened.onclose = ({ code }) => giveUp(REFUSALS[code] ?? "lost");
  }

  /** @param {Connection} connection */
  function giveUp(connection) {
    clearTimeout(answerTimer);
    if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
    socket?.close();
    socket = undefined;
    changed(connection);
    if (connection === "gone") triesLeft -= 1;
    if (connection === "lost" || (connection === "gone" && triesLeft > 0)) retryLater();
  }

  function retryLater() {
    // Browsers slow down a WebSocket that keeps failing, by up to a minute. They do not slow down a fetch.
    const check = () => fetch("/health", { method: "POST", signal: AbortSignal.timeout(ANSWER_MS) });
    setTimeout(() => check().then(handleHealth, retryLater), delay);
    delay = Math.min(delay * 2, LONGEST_RETRY_MS);
  }

  /** @param {Response} health A POST names its origin, as the socket does, and can say why that is refused. */
  function handleHealth({ status }) {
    if (status === 403) changed("refused");
    // A proxy answers 502 for a daemon that is away.
    if (status === 403 || status >= 500) retryLater();
    else connect();
  }

  /** @param {object} message */
  function send(message) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  /** Tests the connection. After a phone has slept or changed networks, a socket can look open and lead nowhere. */
  function probe() {
    clearTimeout(answerTimer);
    if (!socket || document.hidden) return;
    send({ type: "ping" });
    answerTimer = setTimeout(() => giveUp("lost"), ANSWER_MS);
  }

  document.addEventListener("visibilitychange", probe);
  addEventListener("online", probe);
  addEventListener(NO_ANSWER, probe);
  addEventListener("pageshow", ({ persisted }) => persisted && probe());
  connect(begun && begun.readyState <= WebSocket.OPEN ? begun : undefined);
  return send;
}
