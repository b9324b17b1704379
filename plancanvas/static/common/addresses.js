/** Reads addresses as a plan's author writes them. */

import { ORIGIN } from "./constants.js";

/** @param {string} address `a.py:9` is a path, though it looks as if it had a scheme. */
export function isOnTheWeb(address) {
  return /^\s*(?:(?!file:|[^:/]*\.\w+:L?\d)[a-z][a-z0-9+.-]*:|\/\/)/i.test(address);
}

/**
 * Returns an address without its percent escapes. A stray `%` stays as it is.
 * @param {string} address
 */
export function decoded(address) {
  return new URLSearchParams(`text=${address.replace(/[+&]/g, encodeURIComponent)}`).get("text") ?? "";
}

/**
 * Returns a web address's origin as a policy can name it, or "" for any other address. A WebSocket counts as its web
 * origin.
 * @param {string} address
 */
export function originOf(address) {
  if (!URL.canParse(address)) return "";
  const origin = new URL(address).origin.replace(/^ws/, "http");
  return ORIGIN.test(origin) ? origin : "";
}
