/** What the daemon refuses or cannot do, in the person's language. Its own words are for agents, and are English. */

/** @import { Trouble } from "../../common/wire.js" */

import { t } from "../../common/text.js";

/**
 * By the cause, or else by the code.
 * @type {Record<string, (facts: Trouble["facts"]) => string>}
 */
const WORDINGS = {
  "file-missing": (facts) => t("trouble.fileMissing", facts),
  "not-a-file": (facts) => t("trouble.notAFile", facts),
  unreadable: (facts) => t("trouble.unreadable", facts),
  "not-utf8": (facts) => t("trouble.notUtf8", facts),
  "unsupported-type": (facts) => t("trouble.unsupportedType", facts),
  "bad-name": (facts) => t("trouble.badName", facts),
  "no-documents": (facts) => t("trouble.noDocuments", facts),
  "file-too-large": (facts) => t("trouble.fileTooLarge", facts),
  "too-many-files": (facts) => t("trouble.tooManyFiles", facts),
  "too-many-documents": (facts) => t("trouble.tooManyDocuments", facts),
  "message-too-long": (facts) => t("trouble.messageTooLong", facts),
  "too-large": () => t("trouble.tooLarge"),
  stale: (facts) => t("trouble.stale", facts),
  "stale-file": () => t("trouble.staleFile"),
  "stale-asset": (facts) => t("trouble.staleAsset", facts),
  "stale-verdict": () => t("trouble.staleVerdict"),
  "stale-edits": () => t("trouble.staleEdits"),
  ended: () => t("trouble.ended"),
  "agent-ended": () => t("trouble.agentEnded"),
  "already-answered": () => t("trouble.alreadyAnswered"),
  "not-an-image": () => t("trouble.notAnImage"),
  "image-gone": () => t("trouble.imageGone"),
  "bad-request": ({ error = "" }) => t("trouble.badRequest", { error }),
  "storage-failed": ({ reason = "" }) => t("trouble.storageFailed", { reason }),
  "storage-lost": () => t("trouble.storageLost"),
  "database-damaged": () => t("trouble.databaseDamaged"),
  unauthorized: () => t("banner.wrongLink"),
  forbidden: () => t("trouble.forbidden"),
  "not-opened": () => t("banner.gone"),
  "not-found": ({ path }) => (path ? t("reference.noFile", { path }) : t("trouble.notFound")),
  "not-served": ({ path = "" }) => t("trouble.notServed", { path }),
  "not-text": (facts) => t("trouble.notText", facts),
  "no-repository": () => t("trouble.noRepository"),
  unapproved: () => t("trouble.unapproved"),
  "cannot-tell": (facts) => t("trouble.cannotTell", facts),
  "no-commit": () => t("trouble.noCommit"),
  "head-moved": () => t("trouble.headMoved"),
  "no-git": ({ error = "" }) => t("trouble.git", { error }),
  "git-failed": ({ error = "" }) => t("trouble.git", { error }),
  "git-too-slow": () => t("trouble.gitTooSlow"),
  "too-slow": () => t("trouble.tooSlow"),
  internal: () => t("trouble.internal"),
  unreachable: () => t("pane.disconnected"),
};

/** @param {Pick<Trouble, "code" | "error"> & Partial<Trouble>} trouble */
export function troubleInWords({ code, error, facts = {} }) {
  const wording = WORDINGS[facts.cause ?? code];
  return wording ? wording({ error, ...facts }) : t("trouble.other", { error });
}
