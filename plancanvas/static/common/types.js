/** The shapes that pass between the daemon, the shell and the frame. `daemon/page_data.py` writes the daemon's. */

/**
 * Start line (from 1), start column, end line, end column (exclusive). Columns count code points from 0.
 * @typedef {[number, number, number, number]} Span
 *
 * @typedef {object} Anchor
 * @property {Span} [span] Absent for an element that a script made.
 * @property {string} selector
 * @property {string} tag
 * @property {string} snippet
 * @property {{text: string}} [textRange]
 * @property {{row: string, column: string}} [cell]
 * @property {{id: string, label: string}} [node]
 *
 * @typedef {object} Review
 * @property {string} name
 * @property {string} file
 * @property {string} quotedFile
 * @property {string} project
 * @property {"markdown" | "html"} format
 * @property {number} revision
 * @property {"user" | "agent" | null} endedBy
 * @property {Presence} presence
 * @property {number} pending
 * @property {boolean} agentGone
 * @property {boolean} yourTurn
 * @property {{status: "approved" | "changed" | "unapproved", approvedRevision?: number, approvedSha256?: string}} approval
 * @property {{code: string, error: string} | null} problem
 * @property {string} folderUrl
 * @property {string} pageName
 * @property {number} assetsVersion
 * @property {string[]} mermaid
 *
 * @typedef {"ended" | "typing" | "thinking" | "listening" | "queued" | "waiting"} Presence
 *
 * @typedef {object} Message
 * @property {string} id
 * @property {string | null} uid
 * @property {"chat" | "annotation" | "verdict" | "answer" | "question"} kind
 * @property {string} at
 * @property {number} revision
 * @property {"unsent" | "queued" | "delivered" | "answered" | "sent"} state
 * @property {string} text
 * @property {string[]} attachments
 * @property {boolean} [fromAgent]
 * @property {string | null} [thread]
 * @property {boolean} [resolved]
 * @property {string} [html]
 * @property {Anchor} [anchor]
 * @property {"approve" | "request-changes"} [verdict]
 * @property {string} [sha256]
 * @property {boolean} [lapsed]
 * @property {{old: string, new: string}} [suggestion]
 * @property {string[]} [options]
 * @property {boolean} [multiple]
 * @property {string} [asked]
 * @property {string[]} [choices]
 *
 * @typedef {{number: number, sha256: string, at: string}} Revision
 * @typedef {[line: number, level: number, text: string, id: string]} Heading
 *
 * @typedef {object} Plan
 * @property {number} revision
 * @property {boolean} source Whether the blocks are raw lines.
 * @property {string} notice
 * @property {[id: string, firstLine: number][]} blocks
 * @property {Record<string, string>} html By block id.
 * @property {string[]} lines
 * @property {Heading[]} outline
 * @property {("todo" | "doing" | "done" | "dropped")[]} tasks
 * @property {string} title
 *
 * @typedef {object} Placement
 * @property {"same" | "changed" | "detached"} state
 * @property {Span | null} span
 * @property {["same" | "del" | "ins", string][]} [diff]
 *
 * @typedef {object} Change
 * @property {"added" | "changed" | "moved" | "removed"} kind
 * @property {[number, number]} [lines]
 * @property {[number, number]} [was]
 * @property {number} [after] The line that removed text stood after.
 * @property {{span: Span, deleted: string}[]} edits
 *
 * @typedef {object} Marks
 * @property {number} revision
 * @property {number} base
 * @property {boolean} source Whether the old blocks are raw lines.
 * @property {Record<string, Placement>} placements
 * @property {Change[]} changes
 * @property {[html: string, firstLine: number][]} oldBlocks
 *
 * @typedef {object} Pin A comment, as the frame shows it.
 * @property {string} id
 * @property {number} number 0 while it is being written.
 * @property {"unsent" | "open" | "answered" | "resolved"} status
 * @property {Anchor} anchor Its span is in the revision on screen.
 *
 * @typedef {{top: number, bottom: number, left: number}} Box
 * @typedef {{line: number, y: number, hash: string}} Scroll
 *
 * @typedef {{type: "settings", theme: string, annotating: boolean, mermaid: string[], assetsVersion: number}
 *   | {type: "plan", plan: Plan, scroll?: Scroll}
 *   | {type: "changes", changes: Change[], oldBlocks: Marks["oldBlocks"], words: boolean}
 *   | {type: "pins", pins: Pin[], active: string | null}
 *   | {type: "reveal-pin", id: string}
 *   | {type: "reveal-line", line: number}
 *   | {type: "reveal-change", index: number}
 *   | {type: "step", by: number}
 *   | {type: "pick"}
 *   | {type: "print"}} ToFrame
 *
 * @typedef {{type: "shown", revision: number}
 *   | {type: "not-shown", error: string}
 *   | {type: "picked", revision: number, anchor: Anchor, box: Box, exact: boolean, touch: boolean}
 *   | {type: "broken-diagram", revision: number, anchor: Anchor, error: string}
 *   | {type: "subject", box: Box | null}
 *   | {type: "pin", id: string, focus: boolean}
 *   | {type: "scrolled", scroll: Scroll, height: number}
 *   | {type: "command", name: string}
 *   | {type: "failed", error: string}
 *   | {type: "left"}} FromFrame
 */

export {};
