/** The nodes, participants and edges of a drawn diagram, and the source line that defines each. */

import { oneLine } from "../common/words.js";
import { textOf } from "./surface.js";

/** @typedef {{element: Element, id: string, label: string, line: Element | undefined}} Part */

// Mermaid 13 groups each part under a `data-id`. Version 11 has only ids, names and classes.
const NODES = "g.node, g.cluster, g.participant, rect.actor[name], g.actor-man[name]";
const EDGES = "g.edge, g.transition, path.flowchart-link, path.transition, path.relation";
const MESSAGES = "g.message, text.messageText";
const LINK = /--|==|-\.|\.\.|~~~|->|-[x)]/;
const DECLARATION = /^\s*(?:create\s+)?(?:participant|actor|state|class|subgraph)\s/;

/** @type {WeakMap<Element, Part[]>} */
const byFigure = new WeakMap();
/** @type {WeakMap<Element, Part>} */
const byElement = new WeakMap();

/** @param {Element} figure */
export function partsOf(figure) {
  return byFigure.get(figure) ?? [];
}

/**
 * @param {Element} figure
 * @param {string} id
 */
export function partNamed(figure, id) {
  return partsOf(figure).find((part) => part.id === id);
}

/** @param {Element} under */
export function partAt(under) {
  for (let step = /** @type {Element | null} */ (under); step?.closest(".drawing"); step = step.parentElement) {
    if (byElement.has(step)) return byElement.get(step);
  }
  return undefined;
}

/** @param {Element} figure */
export function indexParts(figure) {
  const svg = figure.querySelector(".drawing > svg");
  const lines = [...figure.querySelectorAll("details .line[data-l]")];
  /** @type {Part[]} */
  const parts = [];
  byFigure.set(figure, parts);
  if (!svg) return;

  /** @param {string} selector */
  const outermost = (selector) =>
    [...svg.querySelectorAll(selector)].filter(
      (each) => each.matches(".node") || !each.parentElement?.closest(selector),
    );
  /** @type {(part: Part, ...others: (Element | null | undefined)[]) => void} */
  const add = (part, ...others) => {
    parts.push(part);
    for (const each of [part.element, ...others]) if (each) byElement.set(each, part);
  };

  for (const node of outermost(NODES)) {
    const element = node.matches("rect") ? (node.parentElement ?? node) : node;
    const id = nodeId(node);
    const title = node.querySelector(":scope > .cluster-label") ?? element;
    add({ element, id, label: labelOf(title) || id, line: nodeLine(lines, id) });
  }

  const labels = [...svg.querySelectorAll("g.edgeLabel")];
  const ids = parts.map((part) => part.id);
  /** @type {Set<Element | undefined>} */
  const taken = new Set();
  outermost(EDGES).forEach((edge, index) => {
    const id = edge.getAttribute("data-id") ?? edge.id;
    const caption = labels.find((each) => each.getAttribute("data-id") === id) ?? labels[index];
    const [text, ends] = [caption ? labelOf(caption) : "", endsOf(edge, id, ids)];
    const line = linkLine(lines, ends, text, taken);
    const label = [ends.join(" → "), text].filter(Boolean).join(": ") || oneLine(line?.textContent);
    add({ element: edge, id, label, line }, caption, widen(edge));
  });

  outermost(MESSAGES).forEach((message, index) => {
    const [label, ends] = [labelOf(message), endsOf(message, "", ids)];
    const line = linkLine(lines, ends, label, taken);
    add({ element: message, id: `message-${index + 1}`, label, line }, widen(message));
  });

  // Whatever else has words: a note, a Gantt task, a slice of a pie.
  for (const text of svg.querySelectorAll("text")) {
    const label = labelOf(text);
    const line = label && !partAt(text) && lines.find((each) => squeezed(each.textContent).includes(squeezed(label)));
    if (line)
      add(
        { element: text, id: label, label, line },
        svg.querySelector(`rect[id="${CSS.escape(text.id.replace(/-text$/, ""))}"]`),
      );
  }
}

/** @param {Element} element */
function labelOf(element) {
  const rows = [...element.querySelectorAll("foreignObject, text:not(:has(tspan)), tspan:not(tspan tspan)")];
  // A participant is drawn twice, above and below.
  return oneLine([...new Set((rows.length ? rows : [element]).map(textOf))].join(" "));
}

/** @param {string} text */
function squeezed(text) {
  return text.replace(/<br\s*\/?>|\\n|\s|"/g, "");
}

/** @param {Element} node */
function nodeId(node) {
  const numbered = /(?:flowchart|state|classId|entity)-(.+)-\d+$/.exec(node.id);
  return node.getAttribute("data-id") ?? node.getAttribute("name") ?? numbered?.[1] ?? node.id;
}

/**
 * @param {string} text
 * @param {string} id
 * @param {RegExp} [followedBy]
 */
function indexOfId(text, id, followedBy = /(?:)/) {
  // Words inside labels are not ids.
  const bare = text.replace(/"[^"]*"|\|[^|]*\||(?<=\[)[^\]]*|(?<=\()[^)]*|(?<=\S\s*:\s).*/g, (label) =>
    " ".repeat(label.length),
  );
  const escaped = id.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return bare.search(new RegExp(`(?<![\\p{L}\\p{N}_])${escaped}(?![\\p{L}\\p{N}_])${followedBy.source}`, "u"));
}

/**
 * @param {Element[]} lines
 * @param {string} id
 */
function nodeLine(lines, id) {
  const terminal = /_start$/.test(id) ? /\[\*\]\s*-->/ : /_end$/.test(id) ? /-->\s*\[\*\]/ : null;
  const mentions = lines.slice(1).filter((line) => indexOfId(line.textContent, id) >= 0);
  const isDefinition = (/** @type {Element} */ { textContent }) =>
    DECLARATION.test(textContent) || indexOfId(textContent, id, /(?:\s*[[({]|>|@\{)/) >= 0;
  return mentions.find(isDefinition) ?? mentions[0] ?? lines.find((line) => terminal?.test(line.textContent));
}

/**
 * @param {Element} edge
 * @param {string} id
 * @param {string[]} ids Those of the nodes, which may hold underscores themselves.
 */
function endsOf(edge, id, ids) {
  const named = /^\w:(.+?)>(.+?)(?:#\d+)?$/.exec(edge.getAttribute("data-ast") ?? "");
  if (named) return named.slice(1).map((end) => end.replace(/^\[\*\].*/, "[*]"));
  const joined = id.replace(/^(?:L|id)_|_\d+$/g, "");
  const from = ids.find((each) => joined.startsWith(`${each}_`) && ids.includes(joined.slice(each.length + 1)));
  return from ? [from, joined.slice(from.length + 1)] : [];
}

/**
 * @param {Element[]} lines
 * @param {string[]} ends
 * @param {string} label
 * @param {Set<Element | undefined>} taken So that the second of two equal edges gets the second line.
 */
function linkLine(lines, ends, label, taken) {
  const [from, to] = ends.filter((end) => end !== "[*]");
  const joins = lines.filter(
    ({ textContent }) => LINK.test(textContent) && [from, to].every((end) => !end || indexOfId(textContent, end) >= 0),
  );
  const labelled = joins.filter((line) => squeezed(line.textContent).includes(squeezed(label)));
  const likely = labelled.length ? labelled : joins;
  const forward = likely.filter(
    ({ textContent }) => !from || !to || indexOfId(textContent, from) <= indexOfId(textContent, to),
  );
  const line = forward.find((each) => !taken.has(each)) ?? forward[0] ?? likely[0];
  taken.add(line);
  return line;
}

/**
 * A line of one pixel is hard to hit, so a wide, unseen twin lies on it.
 * @param {Element} edge
 */
function widen(edge) {
  const line = edge.matches("path") ? edge : edge.querySelector("path, line");
  if (!line) return null;
  const twin = document.createElementNS(line.namespaceURI, line.localName);
  for (const name of ["d", "x1", "y1", "x2", "y2", "transform"]) {
    if (line.hasAttribute(name)) twin.setAttribute(name, line.getAttribute(name) ?? "");
  }
  twin.setAttribute("style", "fill: none; stroke: transparent; stroke-width: 14px; pointer-events: stroke");
  line.after(twin);
  return twin;
}
