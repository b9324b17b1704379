/** Which review this is, and the requests that need its secret. */

/** @import { Outcome } from "./model/outbox.js" */

import { browserStorage, INBOX_SECRET, tabStorage } from "../common/storage.js";

export const key = location.pathname.split("/").at(-1) ?? "";
export const api = `/api/session/${key}`;
export const token = await secret();
if (token) tabStorage.write(`token:${key}`, token);

// A corrected link that is pasted over a wrong one differs only in its hash, which reloads nothing.
addEventListener("hashchange", () => location.reload());

async function secret() {
  const given = new URLSearchParams(location.hash.slice(1));
  // The address is without it while the page is printed, and may be reloaded then.
  if (!given.has("ticket")) return given.get("token") ?? tabStorage.read(`token:${key}`) ?? "";
  const body = JSON.stringify({ ticket: given.get("ticket") });
  const response = await fetch("/api/ticket", { method: "POST", body }).catch(() => null);
  if (!response?.ok) return "";
  const granted = await response.json();
  history.replaceState(null, "", `#token=${granted.token}`);
  browserStorage.write(INBOX_SECRET, granted.inbox);
  return String(granted.token);
}

/**
 * @param {string} path
 * @param {BodyInit} [body]
 * @returns {Promise<Response | null>} Null where the daemon cannot be reached.
 */
export function request(path, body) {
  const headers = { Authorization: `Bearer ${token}` };
  return fetch(api + path, { method: body ? "POST" : "GET", headers, body }).catch(() => null);
}

/** @param {Response} response */
export async function refusalOf(response) {
  const { error = response.statusText, code = "", next_step: next = "" } = await response.json().catch(() => ({}));
  return { status: response.status, code, text: `${error} ${next}`.trim() };
}

/**
 * @param {object} batch
 * @returns {Promise<Outcome>}
 */
export async function postBatch(batch) {
  const response = await request("/feedback", JSON.stringify(batch));
  if (!response) return "unreachable";
  return response.ok ? "stored" : refusalOf(response);
}
