// Written by `plancanvas setup`, which replaces this file. To keep your own edits, delete this line.
// OpenCode has no hook that can keep a turn from ending, so this starts a new turn instead. It does the same when
// the person acts on the plan of an idle session.

import { execFile } from "node:child_process";

const PROGRAM = "{program}";
const WAKE_EXIT_CODE = 2;

/**
 * @param {string} event
 * @param {object} input
 * @returns {Promise<any>} An empty object on any failure.
 */
function runHook(event, input) {
  const output = new Promise((resolve) => {
    const words = ["hook", event, "--harness", "opencode"];
    const child = execFile(PROGRAM, words, { timeout: 10_000 }, (_error, stdout) => resolve(stdout));
    child.stdin?.on("error", () => {}).end(JSON.stringify(input));
  });
  return output.then(JSON.parse).catch(() => ({}));
}

/**
 * Starts the process that waits for the person. It exits at once if the session has no plan in play.
 * @param {object} input
 * @param {(text: string) => void} onWake
 */
function startWaker(input, onWake) {
  const child = execFile(PROGRAM, ["hook", "wake", "--harness", "opencode"], (error, _stdout, stderr) => {
    if (error?.code === WAKE_EXIT_CODE && !child.killed) onWake(stderr.trim());
  });
  child.stdin?.on("error", () => {}).end(JSON.stringify(input));
  return child;
}

/**
 * A prompt that names no agent goes to the default one, which would take the person out of plan mode.
 * @param {any} client
 * @param {string} id
 * @returns {Promise<{agent: string, model?: object, variant?: string} | null>} Null if no prompt is found.
 */
async function lastChoices(client, id) {
  /** @type {{data?: {info: any}[]} | null} */
  const messages = await client.session.messages({ path: { id } }).catch(() => null);
  const last = messages?.data?.findLast(({ info }) => info.role === "user")?.info;
  return last ? { agent: last.agent, model: last.model, variant: last.model?.variant } : null;
}

/** @param {{client: any, directory: string}} context */
export const PlanCanvas = async ({ client, directory }) => {
  /** @type {Set<string>} The sessions whose current turn we started. */
  const prompted = new Set();
  /** @type {Set<string>} The sessions that the person interrupted, or that failed. */
  const halted = new Set();
  /** @type {Map<string | undefined, Promise<any>>} Kept, so that a session's system prompt stays the same. */
  const openings = new Map();
  /** @type {Map<string, import("node:child_process").ChildProcess>} The waker of each idle session. */
  const wakers = new Map();
  /** @type {Set<string>} The sessions that are in a turn. */
  const busy = new Set();

  /** @param {string} id */
  function stopWaker(id) {
    wakers.get(id)?.kill();
    wakers.delete(id);
  }

  /**
   * @param {string} id
   * @param {string} text
   */
  async function startTurn(id, text) {
    stopWaker(id);
    const choices = await lastChoices(client, id);
    if (!choices) return;
    prompted.add(id);
    const body = { ...choices, parts: [{ type: "text", text }] };
    await client.session.promptAsync({ path: { id }, body }).catch(() => prompted.delete(id));
  }

  /** @param {string} id */
  async function onIdle(id) {
    busy.delete(id);
    const wasOurs = prompted.delete(id);
    if (halted.delete(id)) return;
    const session = await client.session.get({ path: { id } }).catch(() => null);
    if (!session || session.data?.parentID || busy.has(id)) return;
    const input = { session_id: id, cwd: directory, stop_hook_active: wasOurs };
    stopWaker(id);
    const waker = startWaker(input, (text) => startTurn(id, text));
    wakers.set(id, waker);
    const { reason } = await runHook("stop", input);
    if (reason) await startTurn(id, reason);
  }

  return {
    /** @param {{event: {type: string, properties: any}}} input */
    async event({ event }) {
      const id = event.properties?.sessionID ?? event.properties?.info?.id;
      const isBusy = event.type === "session.status" && event.properties.status?.type === "busy";
      if (isBusy) busy.add(id);
      if (isBusy || event.type === "session.deleted") stopWaker(id);
      if (event.type === "session.error") halted.add(id);
      if (event.type === "session.idle") await onIdle(id);
    },

    /**
     * One process serves all sessions, so a command must say which of them has the plan.
     * @param {{sessionID?: string}} input
     * @param {{env: Record<string, string>}} output
     */
    async "shell.env"({ sessionID }, output) {
      if (sessionID) output.env.PLANCANVAS_OPENCODE_SESSION = sessionID;
    },

    async dispose() {
      for (const id of wakers.keys()) stopWaker(id);
    },

    /**
     * @param {{sessionID?: string}} input
     * @param {{system: string[]}} output
     */
    async "experimental.chat.system.transform"({ sessionID }, output) {
      if (!openings.has(sessionID)) openings.set(sessionID, runHook("session-start", { cwd: directory }));
      const context = (await openings.get(sessionID)).hookSpecificOutput?.additionalContext;
      if (context) output.system.push(context);
    },
  };
};
