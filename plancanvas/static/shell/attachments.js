/** Images in messages and comments. */

import { button, element } from "../common/dom.js";
import { refusalOf, request } from "./session.js";
import { warn } from "./store.js";
import { icon } from "./views/icon.js";

export const IMAGE_TYPES = ["image/png", "image/jpeg", "image/webp"];
const MAX_MEGABYTES = 10;

/** @type {Promise<unknown>} */
let uploads = Promise.resolve();
/** @type {Map<string, Promise<string | null>>} */
const previews = new Map();

export function uploadsDone() {
  return uploads;
}

/**
 * @param {Iterable<File>} files
 * @param {(name: string) => void} attached
 */
export function upload(files, attached) {
  for (const file of files) {
    if (!IMAGE_TYPES.includes(file.type)) warn(`${file.name} is not a PNG, JPEG or WebP image.`);
    else if (file.size > MAX_MEGABYTES * 2 ** 20) warn(`${file.name} is over the limit of ${MAX_MEGABYTES} MB.`);
    else uploads = uploads.then(() => uploadOne(file, attached));
  }
}

/**
 * @param {File} file
 * @param {(name: string) => void} attached
 */
async function uploadOne(file, attached) {
  const response = await request("/attachments", file);
  const answer = response?.ok && (await response.json().catch(() => null));
  if (answer) attached(answer.name);
  else if (response && !response.ok) warn((await refusalOf(response)).text);
  else warn(`${file.name} was not attached, since the page is disconnected. Attach it again later.`);
}

/** @param {string} name */
async function fetchPreview(name) {
  const response = await request(`/attachments/${name}`);
  if (response?.ok) return URL.createObjectURL(await response.blob());
  previews.delete(name);
  return null;
}

/**
 * @param {string[]} names
 * @param {(name: string) => void} [remove]
 */
export function thumbnails(names, remove) {
  const shown = names.map((name, index) => {
    const image = element("img", { alt: `Attached image ${index + 1}` });
    const link = element("a", { target: "_blank" }, image);
    if (!previews.has(name)) previews.set(name, fetchPreview(name));
    previews.get(name)?.then((url) => {
      if (url) image.src = link.href = url;
    });
    const label = { "aria-label": `Remove image ${index + 1}` };
    return element("span", {}, link, remove && button(icon("close"), () => remove(name), label));
  });
  return shown.length > 0 && element("div", { class: "thumbnails" }, ...shown);
}
