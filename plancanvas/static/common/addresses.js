/** Addresses as a plan's author writes them. */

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
