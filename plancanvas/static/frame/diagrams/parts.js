/** Lists the parts of a drawn diagram, each with the elements that show it, its label and the lines that declare it. */

/** @import { Declaration, Syntax } from "./syntax.js" */

import { oneLine } from "../../common/words.js";
import { textOf } from "../surfaces/surface.js";
import { identify } from "./identity.js";
import { declarationsIn } from "./syntax.js";

/**
 * @typedef {object} Part
 * @property {Element} element The element that gets the outline.
 * @property {Element[]} elements All the part's elements, including its caption and its legend.
 * @property {string} id
 * @property {string} label
 * @property {Declaration} [declaration] Missing where Mermaid does not tell, as for the ticks of an axis.
 */

// Where a part has several texts, this selects the one that names the part.
const NAME = `text.title, text.name, .c4-name, .c4-boundary-label, .items .label:first-of-type > text,
  g.legend > text, .treemapLabel, .treemapSectionLabel`;
const TITLE = "text:is([class$='TitleText'], .titleText, .timeline-title, .journey-title)";

/** @type {WeakMap<Element, Part[]>} */
const byFigure = new WeakMap();
/** @type {WeakMap<Element, Part>} */
const byElement = new WeakMap();

/** @param {Element} figure */
export function partsOf(figure) {
  return byFigure.get(figure) ?? [];
}

/** @param {Element} under */
export function partAt(under) {
  for (let step = /** @type {Element | null} */ (under); step?.closest("svg"); step = step.parentElement) {
    if (byElement.has(step)) return byElement.get(step);
  }
  return undefined;
}

/**
 * @param {Element} figure
 * @param {Syntax | undefined} tree
 */
export function indexParts(figure, tree) {
  const svg = figure.querySelector(".drawing > svg");
  const parts = svg ? partsIn(svg, figure.getAttribute("data-diagram") ?? "", tree) : [];
  byFigure.set(figure, parts);
  for (const part of parts) if (part.declaration?.ends.length) addClickArea(part);
}

/**
 * @param {Element} svg The drawing, which need not be on the page.
 * @param {string} source
 * @param {Syntax | undefined} tree
 * @returns {Part[]} The parts, in the order of the source.
 */
export function partsIn(svg, source, tree) {
  const title = tree?.children?.findLast(({ type }) => type === "Title");
  if (title) svg.querySelector(TITLE)?.setAttribute("data-ast", title.id);
  const drawn = Map.groupBy(svg.querySelectorAll("[data-ast]"), (each) => each.getAttribute("data-ast") ?? "");
  const declarations = declarationsIn(source, tree, new Set(drawn.keys()));
  const parts = [...drawn].map(([id, elements]) => newPart(elements, declarations.get(id)));
  attachCaptions(svg, parts);

  const texts = [...svg.querySelectorAll("text, foreignObject")].filter(wordsOf);
  for (const text of texts) if (!partAt(text)) parts.push(newPart([text]));
  const textsByPart = Map.groupBy(texts, partAt);
  const lineOf = (/** @type {Part} */ part) => part.declaration?.lines[0] ?? source.length;
  parts.sort((a, b) => lineOf(a) - lineOf(b));

  const described = parts.map((part) => {
    const words = captionOf(textsByPart.get(part) ?? []);
    const { kind, ends = [], typed = "", name } = part.declaration ?? {};
    const said = kind === "message" && words ? [words] : [ends.join(" → "), words];
    part.label = said.filter(Boolean).join(": ") || name || typed;
    const holder = part.element.parentElement && partAt(part.element.parentElement);
    return { part, words, holder: holder === part ? undefined : holder?.declaration?.name };
  });
  identify(described);
  return parts;
}

/**
 * @param {Element[]} elements
 * @param {Declaration} [declaration]
 */
function newPart(elements, declaration) {
  /** @type {Part} */
  const part = { element: /** @type {Element} */ (elements[0]), elements, id: "", label: "", declaration };
  for (const each of elements) byElement.set(each, part);
  return part;
}

/**
 * Adds captions to their parts. Mermaid draws an edge's caption, a bar's text and a pie's slice apart from their part,
 * under the same `data-id`.
 * @param {Element} svg
 * @param {Part[]} parts
 */
function attachCaptions(svg, parts) {
  const byDrawnId = Map.groupBy(parts, (part) => part.element.getAttribute("data-id"));
  for (const caption of svg.querySelectorAll("[data-id], .packetLabel")) {
    if (partAt(caption)) continue;
    const named = caption.hasAttribute("data-id") ? caption : caption.previousElementSibling;
    const owners = byDrawnId.get(named?.getAttribute("data-id") ?? "") ?? [];
    const owner = owners.length === 1 ? owners[0] : owners.find(({ element }) => caption.contains(element));
    if (!owner) continue;
    owner.elements.push(caption);
    byElement.set(caption, owner);
    if (caption.matches(".pieCircle")) owner.element = caption;
  }
}

/** @param {Element[]} texts */
function captionOf(texts) {
  const names = texts.filter((text) => text.matches(NAME));
  const own = names.length ? names : texts.filter((text) => !text.matches(".sequenceNumber"));
  // A participant is drawn twice, above and below.
  return [...new Set(own.map(wordsOf))].join(" ");
}

/** @param {Element} text */
function wordsOf(text) {
  const rows = [...text.querySelectorAll(":scope > tspan[x]")];
  return oneLine((rows.length ? rows : [text]).map(textOf).join(" "));
}

/**
 * Gives an edge a wide, invisible twin, since a line of one pixel is hard to click. The twin lies under all edges, so
 * it covers none.
 * @param {Part} edge
 */
function addClickArea(edge) {
  const line = edge.element.matches("path, line") ? edge.element : edge.element.querySelector("path, line");
  if (!line) return;
  const twin = document.createElementNS(line.namespaceURI, line.localName);
  for (const name of ["d", "x1", "y1", "x2", "y2", "transform"]) {
    if (line.hasAttribute(name)) twin.setAttribute(name, line.getAttribute(name) ?? "");
  }
  twin.setAttribute("style", "fill: none; stroke: transparent; stroke-width: 14px; pointer-events: stroke");
  edge.element.parentElement?.prepend(twin);
  byElement.set(twin, edge);
}
