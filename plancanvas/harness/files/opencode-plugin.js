// Written by `plancanvas setup`, which replaces this file. To keep your own edits, delete this line.
// OpenCode has no hook that can keep a turn from ending, so this starts a new turn instead.

import { execFile } from "node:child_process";

const PROGRAM = "{program}";

/**
 * @param {string} event
 * @param {object} input
 * @returns {Promise<any>} An empty object on any failure.
 */
function runHook(event, input) {
  const output = new Promise((resolve) => {
    const child = execFile(PROGRAM, ["hook", event], { timeout: 10_000 }, (_error, stdout) => resolve(stdout));
    child.stdin?.on("error", () => {}).end(JSON.stringify(input));
  });
  return output.then(JSON.parse).catch(() => ({}));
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

  return {
    /** @param {{event: {type: string, properties: any}}} input */
    async event({ event }) {
      const id = event.properties?.sessionID;
      if (event.type === "session.error") halted.add(id);
      if (event.type !== "session.idle") return;
      const wasOurs = prompted.delete(id);
      if (halted.delete(id) || wasOurs) return;
      const session = await client.session.get({ path: { id } }).catch(() => null);
      if (!session || session.data?.parentID) return;
      const { reason } = await runHook("stop", { session_id: id, cwd: directory });
      if (!reason) return;
      const choices = await lastChoices(client, id);
      if (!choices) return;
      prompted.add(id);
      const body = { ...choices, parts: [{ type: "text", text: reason }] };
      await client.session.promptAsync({ path: { id }, body }).catch(() => prompted.delete(id));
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
