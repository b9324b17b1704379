// Written by `plancanvas setup`, which replaces this file. To keep your own edits, delete this line.
// Has the person answer the plan agent in the canvas. OpenCode has a prompt for that, `plan_exit`, only in its
// experimental plan mode. Otherwise the plan agent gets a tool of ours, `review_plan`.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";

const PROGRAM = "{program}";
const WHEN_TO_CALL =
  "When your plan is complete, call review_plan with all of it. The person reads and answers it in their browser.";
const NO_DECISION = "The review ended without a decision. Give the plan in your message, and wait for the person.";
const APPROVED = "The person approved the plan. End your turn now, and the build agent will take over.";

/** @param {{client: any, directory: string, worktree: string}} context */
export const PlanCanvasPlanMode = async ({ client, directory, worktree }) => {
  const { OPENCODE_EXPERIMENTAL_PLAN_MODE, OPENCODE_EXPERIMENTAL, XDG_DATA_HOME } = process.env;
  const hasPlanExit = /^(1|true)$/i.test(OPENCODE_EXPERIMENTAL_PLAN_MODE ?? OPENCODE_EXPERIMENTAL ?? "");
  /** @type {Map<string, AbortController>} The sessions whose plan is with the person. */
  const waiting = new Map();
  /** @type {Map<string, string>} For each session, the call of `plan_exit` that the person has approved. */
  const approvedCalls = new Map();
  /** @type {Set<string>} The sessions that go to the build agent when their turn ends. */
  const toBuild = new Set();
  /** @type {Set<string>} The sessions that have offered a plan. */
  const reviewed = new Set();
  /** @type {Map<string | undefined, any>} The person's latest message in each session, with its agent and model. */
  const latest = new Map();

  /**
   * @param {string} event
   * @param {string} id
   * @param {object} [fields]
   * @param {AbortSignal} [signal]
   * @returns {Promise<{approved?: boolean, reason?: string, context?: string}>} An empty object on any failure.
   */
  function runHook(event, id, fields = {}, signal = undefined) {
    const input = { hook_event_name: event, session_id: id, cwd: directory, ...fields };
    const output = new Promise((resolve) => {
      const words = ["hook", "plan-mode", "--harness", "opencode"];
      const options = { cwd: directory, signal, maxBuffer: 2 ** 28 };
      const child = execFile(PROGRAM, words, options, (_error, stdout) => resolve(stdout));
      child.stdin?.on("error", () => {}).end(JSON.stringify(input));
    });
    return output.then(JSON.parse).catch(() => ({}));
  }

  /**
   * @param {string} id
   * @param {{plan: string} | {plan_file: string}} plan
   */
  async function review(id, plan) {
    const controller = new AbortController();
    waiting.set(id, controller);
    reviewed.add(id);
    const answer = await runHook("proposal", id, plan, controller.signal);
    if (waiting.get(id) === controller) waiting.delete(id);
    return answer;
  }

  /** @param {string} id */
  async function planFile(id) {
    const { time, slug } = (await client.session.get({ path: { id } })).data;
    // Outside a repository the worktree is the root.
    const dataFolder = join(XDG_DATA_HOME || join(homedir(), ".local/share"), "opencode");
    return join(worktree === "/" ? dataFolder : join(worktree, ".opencode"), "plans", `${time.created}-${slug}.md`);
  }

  /** @param {string} id */
  async function startBuilding(id) {
    const text = "The person approved your plan in the canvas. Implement it, with any comments that came with it.";
    const { model } = latest.get(id) ?? {};
    const body = { agent: "build", model, variant: model?.variant, parts: [{ type: "text", text }] };
    await client.session.promptAsync({ path: { id }, body });
  }

  /** @param {{type: string, properties: any}} event */
  async function onEvent({ type, properties }) {
    const id = properties?.sessionID;
    if (type === "question.asked" && approvedCalls.has(id) && approvedCalls.get(id) === properties.tool?.callID) {
      approvedCalls.delete(id);
      // The client has no method for this route. If the call fails, the question stays for the person.
      await client._client.post({ url: `/question/${properties.id}/reply`, body: { answers: [["Yes"]] } });
    }
    if (type !== "session.error" && type !== "session.idle") return;
    // A hook that outlived an interrupted turn would take the person's words, and show them to nobody.
    waiting.get(id)?.abort();
    const isApproved = toBuild.delete(id);
    if (type === "session.error") return;
    if (isApproved) await startBuilding(id);
    else if (reviewed.has(id)) await runHook("turn-end", id);
  }

  const reviewPlan = {
    description: `Only for the plan agent. ${WHEN_TO_CALL}`,
    args: { plan: { type: "string", description: "The whole plan, in Markdown" } },
    /**
     * @param {{plan: string}} args
     * @param {{sessionID: string, agent: string}} caller
     */
    async execute({ plan }, { sessionID, agent }) {
      if (agent !== "plan") return "This tool is only for the plan agent.";
      toBuild.delete(sessionID);
      const { approved, reason } = await review(sessionID, { plan });
      if (!approved) return reason ?? NO_DECISION;
      toBuild.add(sessionID);
      // Comments that were still queued at the turn's end would have the stop hook start another turn of planning.
      const { context } = await runHook("after-prompt", sessionID);
      return [context, APPROVED].filter(Boolean).join("\n\n");
    },
  };

  return {
    tool: hasPlanExit ? {} : { review_plan: reviewPlan },

    /** @param {{event: {type: string, properties: any}}} input */
    event: ({ event }) => onEvent(event).catch(() => {}),

    async dispose() {
      for (const controller of waiting.values()) controller.abort();
    },

    /**
     * @param {{sessionID: string}} input
     * @param {{message: any}} output
     */
    async "chat.message"({ sessionID }, { message }) {
      latest.set(sessionID, message);
    },

    /**
     * @param {{sessionID?: string}} input
     * @param {{system: string[]}} output
     */
    async "experimental.chat.system.transform"({ sessionID }, output) {
      if (!hasPlanExit && latest.get(sessionID)?.agent === "plan") output.system.push(WHEN_TO_CALL);
    },

    /** @param {{tool: string, sessionID: string, callID: string}} input */
    async "tool.execute.before"({ tool, sessionID, callID }) {
      if (tool !== "plan_exit") return;
      const file = await planFile(sessionID).catch(() => "");
      if (!file) return;
      const { approved, reason } = await review(sessionID, { plan_file: file });
      if (approved) approvedCalls.set(sessionID, callID);
      if (reason) throw new Error(reason);
    },

    /**
     * @param {{tool: string, sessionID: string}} input
     * @param {{output: string}} output
     */
    async "tool.execute.after"({ tool, sessionID }, output) {
      if (tool !== "plan_exit") return;
      const { context } = await runHook("after-prompt", sessionID);
      if (context) output.output += `\n\n${context}`;
    },
  };
};
