/** Runs in the frame for test_diagrams.py. It judges by drawings and pixels, and reads no syntax tree. */
// biome-ignore-all lint/correctness/noUnusedVariables: The tests call these by name.

/** What a comment on each part of each drawing would say. */
async function anchors(lines) {
  const { blockSurface } = await import("/static/frame/surfaces/block-surface.js");
  const { linesOf } = await import("/static/frame/surfaces/blocks.js");
  const surface = blockSurface(() => ({ lines }));
  return [...document.querySelectorAll(".diagram:has(.drawing)")].map((figure) => ({
    source: figure.dataset.diagram.split("\n"),
    fence: linesOf(figure)[0],
    parts: [...figure.querySelectorAll("[data-ast]")].map((element) => ({
      element,
      ...surface.anchorOf(surface.pickable(element, false)),
    })),
  }));
}

async function labelsAndLines(lines) {
  return (await anchors(lines)).flatMap(({ parts }) => parts.map(({ node, span }) => [node.label, span[0]]));
}

const squeezed = (text) => text.replace(/\s/g, "");

/** The words that a drawing has on a part, or null if it lacks the part. */
function wordsOn(svg, id) {
  const part = svg?.querySelector(`[data-ast="${CSS.escape(id)}"]`);
  if (!part) return null;
  const same = [part, ...svg.querySelectorAll(`[data-id="${CSS.escape(part.dataset.id ?? "")}"]`)];
  if (part.matches(".packetBlock")) same.push(part.nextElementSibling);
  return squeezed(same.map((each) => each.textContent).join(""));
}

/**
 * A line is right if altering one of its words alters the part's words. For a part without words of its own, it is
 * right if the part first appears when the source is drawn up to that line.
 */
async function auditLines(lines, mermaidUrl) {
  const { default: mermaid } = await import(mermaidUrl);
  const drawings = new Map();
  async function draw(source) {
    const text = source.join("\n");
    if (!drawings.has(text)) {
      const drawing = await mermaid.render("oracle", text).catch(() => null);
      drawings.set(text, drawing && new DOMParser().parseFromString(drawing.svg, "text/html"));
    }
    return drawings.get(text);
  }

  async function drawUpTo(source, count) {
    for (const closer of ["end", "}"]) {
      for (let depth = 0; depth < 6; depth++) {
        const svg = await draw([...source.slice(0, count), ...Array(depth).fill(closer), ""]);
        if (svg) return svg;
      }
    }
    return null;
  }

  async function takesWordsFrom(source, index, id, words) {
    for (const { 0: word, index: at } of source[index].matchAll(/[\p{L}\p{N}]+/gu)) {
      if (!words.includes(word)) continue;
      const line = `${source[index].slice(0, at + word.length)}Qz${source[index].slice(at + word.length)}`;
      const svg = await draw(source.with(index, line));
      // A section goes by its words, so it is then known by the altered ones.
      if ((wordsOn(svg, id) ?? wordsOn(svg, id.replace(word, `${word}Qz`)))?.includes("Qz")) return true;
    }
    return false;
  }

  async function isDeclaredOn(source, first, last, id, element) {
    const words = wordsOn(await draw(source), id);
    for (let index = first; index <= last; index++) if (await takesWordsFrom(source, index, id, words)) return true;
    // `class A {` and `participant A` declare A even after a mention.
    const name = element.dataset.id;
    const bare = source[first].trim().replace(/^(class|participant|actor|state) | ?\{$/g, "");
    if (bare === name && bare !== source[first].trim()) return true;
    const [without, within] = [await drawUpTo(source, first), await drawUpTo(source, last + 1)];
    const ownWords = (svg) => svg?.querySelector(`[data-ast="${CSS.escape(id)}"] > text`)?.textContent;
    const isWhole = ownWords(within) === ownWords(await draw(source));
    return wordsOn(without, id) === null && wordsOn(within, id) !== null && isWhole;
  }

  const report = { diagrams: 0, parts: 0, wrong: [], unplaced: [] };
  for (const { source, fence, parts } of await anchors(lines)) {
    report.diagrams++;
    for (const { element, node, span } of parts) {
      const [id, first, last] = [element.dataset.ast, span[0] - fence - 1, span[2] - fence - 1];
      report.parts++;
      if (first < 0) {
        report.unplaced.push(id);
        continue;
      }
      // A title is tied to its line by the page, so the plain drawing has no id for it.
      const words = wordsOn(await draw(source), id);
      const isRight =
        words === null
          ? source[first].endsWith(`title ${node.label}`)
          : await isDeclaredOn(source, first, last, id, element);
      const caption = node.label.includes(" → ") && !element.matches(".message") && node.label.split(": ").slice(1);
      const hasOwnCaption = !caption || !id.includes(">") || Boolean(words) === caption.length > 0;
      const isOwnCaption = !caption || words.includes(squeezed(caption.join(": ")));
      if (!isRight || !hasOwnCaption || !isOwnCaption) report.wrong.push([id, node.label, source[first]]);
    }
  }
  return report;
}

function pointOn(target) {
  const line = target.matches(".edge, .transition, .message") && target.querySelector("path, line");
  if (line) {
    const { x, y } = line.getPointAtLength(line.getTotalLength() / 2).matrixTransform(line.getScreenCTM());
    return [x, y];
  }
  const { x, y, width, height } = target.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** Each text's colour and place. Then its letters are made clear, so that a screenshot shows what lies under them. */
function hideTexts(svg) {
  const frame = svg.getBoundingClientRect();
  const runs = [...svg.querySelectorAll("text, tspan")].filter((run) => !run.children.length && run.textContent.trim());
  return runs.map((run) => {
    const { x, y, width, height } = run.getBoundingClientRect();
    const { fill, fillOpacity, stroke, paintOrder } = getComputedStyle(run);
    let opacity = Number(fillOpacity);
    for (let step = run; step !== svg; step = step.parentElement) opacity *= getComputedStyle(step).opacity;
    run.style.setProperty("fill", "transparent", "important");
    const halo = paintOrder.startsWith("stroke") && stroke !== "none" ? stroke : null;
    return { words: run.textContent, fill, opacity, halo, x: x - frame.x, y: y - frame.y, width, height };
  });
}

/** WCAG's ratio along the middle of each text. The worst fifth is left out, since lines cross behind texts. */
async function contrasts(texts, base64) {
  const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))]));
  const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d", { willReadFrequently: true });
  function luminanceAt(x, y, ...paints) {
    pen.globalAlpha = 1;
    pen.drawImage(picture, x, y, 1, 1, 0, 0, 1, 1);
    for (const [colour, alpha] of paints) {
      Object.assign(pen, { fillStyle: colour, globalAlpha: alpha });
      pen.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  }
  return texts.map(({ words, fill, opacity, halo, x, y, width, height }) => {
    const ground = halo ? [[halo, 1]] : [];
    const ratios = Array.from({ length: 10 }, (_, step) => {
      const point = [Math.floor(x + (width * (step + 0.5)) / 10), Math.floor(y + height / 2)];
      const ratio = luminanceAt(...point, ...ground) / luminanceAt(...point, ...ground, [fill, opacity]);
      return Math.max(ratio, 1 / ratio);
    });
    return [words, ratios.sort((a, b) => a - b)[2]];
  });
}
