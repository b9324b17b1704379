/**
 * Tells the shell of each request that the frame's policy has held back, so that the person can allow its host.
 * This file runs in our reader as a module, and in a plan's own pages as a classic script ahead of theirs.
 */
addEventListener("securitypolicyviolation", ({ blockedURI }) => {
  top?.postMessage({ type: "held", address: blockedURI }, "*");
});
