/** Names what the person can decide. */

/**
 * A page of the first release may read the same outbox, and would ignore a field that it does not know. So whatever
 * grants less than "approve" has a name of its own, which that page refuses.
 * @typedef {"approve" | "approve-part" | "accept-amendment" | "decline-amendment" | "request-changes"} Verdict
 */

/**
 * An approval that the person has asked for. Only "approve-part" has `sections`.
 * @typedef {{verdict: "approve" | "approve-part" | "accept-amendment", sections?: string[]}} Approving
 */

export const APPROVALS = ["approve", "approve-part", "accept-amendment"];
export const VERDICTS = [...APPROVALS, "decline-amendment", "request-changes"];

/** @param {Verdict | undefined} verdict */
export function approves(verdict) {
  return APPROVALS.includes(verdict ?? "");
}
