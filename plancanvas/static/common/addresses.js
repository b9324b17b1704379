/** Addresses as a plan's author writes them. */

import { ORIGIN } from "./constants.js";

/** @param {string} address `a.py:9` is a path, though it looks as if it had a scheme. */
export function isOnTheWeb(address) {
  return /^\s*(?:(?!file:|[^:/]*\.\w+:L?\d)[a-z][a-z0-9+.-]*:|\/\/)/i.test(address);
}

/**
 * Without percent escapes. A stray `%` stays as it is.
 * @param {string} address
 */
export function decoded(address) {
  return new URLSearchParams(`text=${address.replace(/[+&]/g, encodeURIComponent)}`).get("text") ?? "";
}

/**
 * The origin of a web address, as a policy can name it. A socket counts as its web origin. Empty for any other address.
 * @param {string} address
 */
export function originOf(address) {
  if (!URL.canParse(address)) return "";
  const origin = new URL(address).origin.replace(/^ws/, "http");
  return ORIGIN.test(origin) ? origin : "";
}
