/** Chooses the page's language: the one chosen in the menu, or else the first of the browser's that it knows. */

import { TABLES } from "./languages.js";
import { browserStorage } from "./storage.js";

export const LANGUAGE_CHOICE = "plancanvas:language";
// The frame has no storage, so the shell tells it in its address. An HTML plan may have its own use for `lang`.
export const LANGUAGE_PARAMETER = "plancanvas-language";
export const LANGUAGES = Object.keys(TABLES);

/**
 * Returns whether two tags share a language and script. `zh-CN` and `zh-SG` are `zh-Hans`, and `zh-TW` is not.
 * @param {string} first
 * @param {string} second
 */
function isSameWriting(first, second) {
  // The first use of `Intl` is slow, and English is written in one way.
  if ([first, second].some((tag) => /^en\b/i.test(tag))) return [first, second].every((tag) => /^en\b/i.test(tag));
  const [a, b] = [first, second].map((tag) => new Intl.Locale(tag).maximize());
  return a?.language === b?.language && a?.script === b?.script;
}

/**
 * @param {readonly string[]} preferred The browser's languages.
 * @param {string | null} chosen
 * @returns {{language: string, locale: string | undefined}} Dates and numbers follow the locale.
 */
export function languageFor(preferred, chosen) {
  const wellFormed = preferred.filter((tag) => /^[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|\d{3}))?$/i.test(tag));
  const wanted = chosen && LANGUAGES.includes(chosen) ? [chosen] : wellFormed;
  const [language = "en"] = wanted.flatMap((tag) => LANGUAGES.filter((each) => isSameWriting(each, tag)));
  // English stands in for many languages, whose readers keep their own clock and calendar.
  if (language === "en" && chosen !== "en") return { language, locale: undefined };
  return { language, locale: wellFormed.find((tag) => isSameWriting(tag, language)) ?? language };
}

function choice() {
  // This is the address as it was loaded, since an HTML plan may have rewritten `location`.
  const address = performance.getEntriesByType("navigation")[0]?.name || location.href;
  return new URL(address).searchParams.get(LANGUAGE_PARAMETER) ?? browserStorage.read(LANGUAGE_CHOICE);
}

const CHOICE = "document" in globalThis ? choice() : null;
export const IS_CHOSEN = Boolean(CHOICE);
export const { language: LANGUAGE, locale: LOCALE } = languageFor(
  "document" in globalThis ? navigator.languages : [],
  CHOICE,
);
