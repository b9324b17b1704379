/**
 * Tracks the other hosts that a plan asks for. The frame's policy holds each request until the person allows its
 * origin.
 */

/** @import { State } from "./state.js" */

import { originOf } from "../../common/addresses.js";

// A plan's script can make up any number of hosts, and the person can weigh only a few.
const MAX_NAMED = 12;
const MAX_REQUESTED = 200;

/** These services' style sheets or scripts load the rest from a second host. Naming both makes one click enough. */
const SECOND_HOSTS = new Map([
  ["https://fonts.googleapis.com", "https://fonts.gstatic.com"],
  ["https://fonts.googleapis.cn", "https://fonts.gstatic.cn"],
  ["https://fonts.loli.net", "https://gstatic.loli.net"],
  ["https://api.fontshare.com", "https://cdn.fontshare.com"],
  ["https://use.typekit.net", "https://p.typekit.net"],
  ["https://kit.fontawesome.com", "https://ka-f.fontawesome.com"],
  ["https://esm.run", "https://cdn.jsdelivr.net"],
]);

/**
 * Returns the requested origins, with the origin of a newly held request added.
 * @param {State} state
 * @param {string} address
 */
export function requestedWith({ requestedHosts }, address) {
  const origin = originOf(address);
  if (!origin || requestedHosts.includes(origin) || requestedHosts.length >= MAX_REQUESTED) return requestedHosts;
  return [...new Set([...requestedHosts, origin, SECOND_HOSTS.get(origin) ?? origin])];
}

/** @param {State} state */
export function allowedHosts({ review }) {
  return Object.keys(review?.hosts ?? {});
}

/**
 * Returns the origins that the page asks the person about.
 * @param {State} state
 */
export function heldHosts(state) {
  const allowed = allowedHosts(state);
  return state.requestedHosts.filter((origin) => !allowed.includes(origin)).slice(0, MAX_NAMED);
}

/**
 * Returns an origin as the person reads it, without the usual `https://`.
 * @param {string} origin
 */
export function hostName(origin) {
  return origin.replace("https://", "");
}
