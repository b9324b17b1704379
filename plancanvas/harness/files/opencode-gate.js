// Written by `plancanvas setup`, which replaces this file. To keep your own edits, delete this line.
// Runs the gate before and after each tool call, but only while some plan is in play.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

const PROGRAM = "{program}";

/** @param {string} directory */
function isAnyPlanInPlay(directory) {
  const { PLANCANVAS_STATE_DIR, ECC_PLAN_CANVAS_STATE_DIR, CLAUDE_CONFIG_DIR } = process.env;
  const moved = CLAUDE_CONFIG_DIR && join(CLAUDE_CONFIG_DIR, "plan-canvas");
  return [PLANCANVAS_STATE_DIR, ECC_PLAN_CANVAS_STATE_DIR, moved, "~/.claude/plan-canvas"].some(
    (folder) => folder && existsSync(resolve(directory, folder.replace(/^~(?=\/)/, homedir()), "in-play")),
  );
}

/**
 * @param {string} event
 * @param {object} input
 * @param {string} cwd
 * @returns {Promise<any>}
 */
async function runHook(event, input, cwd) {
  const options = { cwd, timeout: 10_000, env: { ...process.env, PLANCANVAS_AGENT_PID: String(process.pid) } };
  const output = await new Promise((done) => {
    const child = execFile(PROGRAM, ["hook", event, "--harness", "opencode"], options, (_error, out) => done(out));
    child.stdin?.on("error", () => {}).end(JSON.stringify(input));
  });
  return JSON.parse(output).hookSpecificOutput;
}

/** @param {{client: any, directory: string}} context */
export const PlanCanvasGate = async ({ client, directory }) => {
  /** @type {Map<string, string>} The main session of each session. A subagent is bound with its parent. */
  const roots = new Map();

  /**
   * @param {string} id
   * @returns {Promise<string>}
   */
  async function rootOf(id) {
    const known = roots.get(id);
    if (known) return known;
    const session = await client.session.get({ path: { id } }).catch(() => null);
    if (!session?.data) return id;
    const root = session.data.parentID ? await rootOf(session.data.parentID) : id;
    roots.set(id, root);
    return root;
  }

  /**
   * Any exception of a plugin refuses the call, so a failure gives an empty answer.
   * @param {string} event
   * @param {{tool: string, sessionID: string}} call
   * @param {object} args
   * @returns {Promise<{permissionDecisionReason?: string, additionalContext?: string}>}
   */
  async function ask(event, { tool, sessionID }, args) {
    try {
      if (!isAnyPlanInPlay(directory)) return {};
      const root = await rootOf(sessionID);
      const who = { session_id: root, agent_id: root === sessionID ? "" : sessionID };
      return (await runHook(event, { ...who, cwd: directory, tool_name: tool, tool_input: args }, directory)) ?? {};
    } catch {
      return {};
    }
  }

  return {
    /**
     * @param {{sessionID?: string}} input
     * @param {{env: Record<string, string>}} output
     */
    async "shell.env"({ sessionID }, output) {
      if (sessionID) output.env.PLANCANVAS_OPENCODE_SESSION = await rootOf(sessionID);
    },

    /**
     * @param {{tool: string, sessionID: string}} call
     * @param {{args: object}} output
     */
    async "tool.execute.before"(call, { args }) {
      const { permissionDecisionReason } = await ask("before-tool", call, args);
      if (permissionDecisionReason) throw new Error(permissionDecisionReason);
    },

    /**
     * @param {{tool: string, sessionID: string, args: object}} call
     * @param {{output?: string, content?: object[]} | undefined} result An MCP tool's has only `content`.
     */
    async "tool.execute.after"(call, result) {
      if (!result) return;
      const text = (await ask("after-tool", call, call.args)).additionalContext;
      if (!text) return;
      if (Array.isArray(result.content)) result.content.push({ type: "text", text });
      else result.output = `${result.output ?? ""}\n\n${text}`;
    },
  };
};
