/** Loads the plan's pictures through the daemon. A picture that fails is replaced by a note with its address. */

import { decoded, isOnTheWeb, originOf } from "../common/addresses.js";
import { element } from "../common/dom.js";
import { t } from "../common/text.js";

const route = { path: "" };
const MAX_ADDRESS_CHARS = 200;
// The note's style is inline, since an HTML plan has none of our style sheets. A click goes through to the plan.
const NOTE_STYLE = `display: block; width: fit-content; padding: 0.4em 0.8em; border: 1px dashed; border-radius: 6px;
  font: 0.8125rem system-ui, sans-serif; overflow-wrap: anywhere; pointer-events: none`;

/**
 * Sets the route that pictures are loaded from. `url` is the URL of the plan's folder, or one below it, and holds the
 * secret that may read pictures.
 * @param {string} url
 */
export function findPicturesBy(url) {
  route.path = url.replace(/^\/plan(\/[^/]+\/[^/]+\/).*/s, "/picture$1");
}

/**
 * @param {string} address
 * @param {string} document The path of the document that names the picture.
 * @param {number} version
 */
function urlOf(address, document, version) {
  if (isOnTheWeb(address)) return address;
  const query = new URLSearchParams({ in: document, at: address, version: String(version) });
  return `${route.path}?${query}${/#.*/s.exec(address)?.[0] ?? ""}`;
}

/**
 * Keeps a block's pictures from loading until `loadPictures` says from where.
 * @param {Element} block
 */
export function holdPictures(block) {
  for (const image of block.querySelectorAll("img")) {
    image.dataset.address = image.getAttribute("src") ?? "";
    image.removeAttribute("src");
  }
}

/**
 * @param {Element} parent
 * @param {string} document
 * @param {number} version A number that rises when an asset changes.
 */
export function loadPictures(parent, document, version) {
  for (const image of parent.querySelectorAll("img")) {
    const url = urlOf(image.dataset.address ?? "", document, version);
    if (image.getAttribute("src") !== url) image.src = url;
  }
}

/** @param {HTMLImageElement} image */
function removeNote(image) {
  if (!image.nextElementSibling?.matches(".picture-note")) return;
  image.nextElementSibling.remove();
  image.style.removeProperty("display");
}

/**
 * Returns whether the frame's content security policy blocks this address. The shell lists the allowed origins in the
 * frame's own address.
 * @param {string} address
 */
function isHeld(address) {
  const allowed = [originOf(location.href), "", ...new URLSearchParams(location.search).getAll("host")];
  return !allowed.includes(originOf(address));
}

/** @param {HTMLImageElement} image */
async function replaceWithNote(image) {
  const { src } = image;
  const values = {
    address: decoded(image.dataset.address ?? image.getAttribute("src") ?? "").slice(0, MAX_ADDRESS_CHARS),
  };
  const answer = image.getAttribute("src")?.startsWith(route.path) && (await fetch(src).catch(() => null));
  const { code = "" } = answer && !answer.ok ? await answer.json().catch(() => ({})) : {};
  if (image.src !== src) return;
  const known = { "not-found": t("picture.missing", values), "not-served": t("picture.refused", values) };
  const otherwise = isHeld(src) ? t("picture.held", values) : t("picture.failed", values);
  const text = new Map(Object.entries(known)).get(code) ?? otherwise;
  removeNote(image);
  image.style.setProperty("display", "none");
  image.after(element("span", { class: "picture-note added-by-us", style: NOTE_STYLE }, text));
}

/** @param {() => string} documentPath */
export function watchPictures(documentPath) {
  /** @param {EventTarget | null} image */
  function failed(image) {
    const address = image instanceof HTMLImageElement && image.getAttribute("src");
    if (!address) return;
    if (isOnTheWeb(address) || address.startsWith(route.path)) return void replaceWithNote(image);
    // An HTML plan's own URLs reach only its folder, so try again through the picture route.
    image.dataset.address = address;
    image.src = urlOf(address, documentPath(), 0);
  }

  document.addEventListener("error", ({ target }) => failed(target), true);
  document.addEventListener("load", ({ target }) => target instanceof HTMLImageElement && removeNote(target), true);
  for (const image of document.images) if (image.complete) image.decode().catch(() => failed(image));
}
