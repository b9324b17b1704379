/** Keeps a link from taking the frame away from the plan. */

const WEB_FILE = /\.(html?|svg|png|jpe?g|gif|webp|avif|mp4|webm)$/i;

/** @param {boolean} isOwnPage Whether it is an HTML plan, whose scripts may route by the address. */
export function startLinks(isOwnPage) {
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href]");
    if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented || link.hasAttribute("download")) return;
    const isSameFile = link.host === location.host && link.pathname === location.pathname;
    if ((isSameFile && link.hash) || link.getAttribute("href") === "#" || link.protocol === "javascript:") {
      if (!isOwnPage) goTo(event, link.hash);
    } else if (link.host === location.host && !WEB_FILE.test(link.pathname)) {
      event.preventDefault(); // A path in the repository, which is not served.
    } else {
      link.target = "_blank";
      link.rel = "noopener noreferrer";
    }
  });

  if (isOwnPage) return;
  // The target is in the source, and so part of what is approved.
  addEventListener("pointerover", ({ target }) => {
    const link = target instanceof Element && target.closest("a[href]");
    if (link instanceof HTMLAnchorElement) link.title = link.getAttribute("href") ?? "";
  });
}

/**
 * @param {Event} event
 * @param {string} hash
 */
function goTo(event, hash) {
  event.preventDefault();
  const name = new URLSearchParams(`name=${hash.slice(1).replaceAll("+", "%2B")}`).get("name") ?? "";
  const target = document.getElementsByName(name)[0] ?? document.getElementById(name.toLowerCase());
  target?.scrollIntoView({ block: "start" });
}
