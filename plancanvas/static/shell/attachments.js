/** Uploads the images of messages and comments, and draws their thumbnails. */

import { IMAGE_TYPES, MAX_IMAGE_MEGABYTES } from "../common/constants.js";
import { button, element } from "../common/dom.js";
import { t } from "../common/text.js";
import { refusalOf, request } from "./session.js";
import { state, update, warn } from "./store.js";
import { icon } from "./views/icon.js";

/**
 * A cache of each image's object URL, by the image's name.
 * @type {Map<string, Promise<string | null>>}
 */
const imageUrls = new Map();

/** Returns a promise that settles when the uploads begun so far have finished. */
export function uploadsDone() {
  return state.uploads;
}

/**
 * @param {Iterable<File>} files
 * @param {(name: string) => void} attached
 */
export function upload(files, attached) {
  for (const file of files) {
    const { name, type, size } = file;
    if (!IMAGE_TYPES.includes(type)) warn(t("image.wrongType", { name }));
    else if (size > MAX_IMAGE_MEGABYTES * 2 ** 20) warn(t("image.tooLarge", { name, megabytes: MAX_IMAGE_MEGABYTES }));
    // All sending waits for this promise, so it must never reject.
    else update({ uploads: state.uploads.then(() => uploadOne(file, attached)).catch(reportError) });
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
  else warn(t("image.disconnected", { name: file.name }));
}

/** @param {string} name */
async function fetchImageUrl(name) {
  const response = await request(`/attachments/${name}`);
  if (response?.ok) return URL.createObjectURL(await response.blob());
  imageUrls.delete(name);
  return null;
}

/** @param {string} name */
function imageUrl(name) {
  const url = imageUrls.get(name) ?? fetchImageUrl(name);
  imageUrls.set(name, url);
  return url;
}

/**
 * @param {string[]} names
 * @param {(name: string) => void} [remove]
 */
export function thumbnails(names, remove) {
  const shown = names.map((name, index) => {
    const image = element("img", { alt: t("image.attached", { number: index + 1 }) });
    const link = element("a", { target: "_blank" }, image);
    imageUrl(name).then((url) => {
      if (url) image.src = link.href = url;
    });
    const label = { "aria-label": t("image.remove", { number: index + 1 }) };
    return element("span", {}, link, remove && button(icon("close"), () => remove(name), label));
  });
  return shown.length > 0 && element("div", { class: "thumbnails" }, ...shown);
}
