/**
 * This classic script runs before an HTML plan's own scripts. In a sandboxed frame, storage and cookies throw. This
 * script replaces them with stand-ins that keep their data in `window.name`, which lasts as long as the frame does. It
 * also reports the plan's errors to the shell, and notes whether the plan listens for keys.
 */
{
  const PREFIX = "plancanvas:";
  /** @type {Record<string, Record<string, string>>} */
  const kept = window.name.startsWith(PREFIX) ? JSON.parse(window.name.slice(PREFIX.length)) : {};

  /** @param {string} name */
  const storage = (name) => {
    const values = new Map(Object.entries(kept[name] ?? {}));
    const save = () => {
      kept[name] = Object.fromEntries(values);
      window.name = PREFIX + JSON.stringify(kept);
    };
    const methods = {
      /** @param {unknown} key */
      getItem: (key) => values.get(String(key)) ?? null,
      /** @param {number} index */
      key: (index) => [...values.keys()][index] ?? null,
      /** @type {(key: unknown, value: unknown) => void} */
      setItem(key, value) {
        values.set(String(key), String(value));
        save();
      },
      /** @param {unknown} key */
      removeItem(key) {
        values.delete(String(key));
        save();
      },
      clear() {
        values.clear();
        save();
      },
    };
    return new Proxy(methods, {
      get: (_, key) => (key === "length" ? values.size : (Reflect.get(methods, key) ?? values.get(String(key)))),
      set(_, key, value) {
        methods.setItem(key, value);
        return true;
      },
      deleteProperty(_, key) {
        methods.removeItem(key);
        return true;
      },
      has: (_, key) => key in methods || values.has(String(key)),
      ownKeys: () => [...values.keys()],
      getOwnPropertyDescriptor: (_, key) =>
        values.has(String(key)) ? { value: values.get(String(key)), enumerable: true, configurable: true } : undefined,
    });
  };

  for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, { value: storage(name), configurable: true });
  }

  const cookies = storage("cookies");
  Object.defineProperty(document, "cookie", {
    configurable: true,
    get: () =>
      Object.entries(cookies)
        .map((pair) => pair.join("="))
        .join("; "),
    set(text) {
      const [, name = "", value] = /^\s*([^=;]*)=?([^;]*)/.exec(text) ?? [];
      const isExpired =
        /max-age=(0|-)/i.test(text) || Date.parse(/expires=([^;]*)/i.exec(text)?.[1] ?? "") < Date.now();
      if (isExpired) cookies.removeItem(name);
      else cookies.setItem(name, value);
    },
  });

  // `layer.js` is a module, so it starts too late to see an error in the plan's first scripts.
  /** @param {string} error */
  const report = (error) => parent.postMessage({ type: "failed", error }, "*");
  addEventListener("error", (event) => report(event.message));
  addEventListener(
    "error",
    ({ target }) => {
      const isAsset =
        target instanceof Element && target.matches("link[rel~=stylesheet], script, audio, video, source");
      const address = isAsset && (target.getAttribute("href") ?? target.getAttribute("src"));
      if (address) parent.postMessage({ type: "not-loaded", address }, "*");
    },
    true,
  );

  // Browsers do not list event listeners, so `addEventListener` is wrapped. The call stack tells our own listeners from
  // the plan's.
  const ourFolder = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;
  const listen = EventTarget.prototype.addEventListener;
  EventTarget.prototype.addEventListener = function (...given) {
    const isForKeys =
      /^key/.test(given[0]) && !(this instanceof HTMLInputElement || this instanceof HTMLTextAreaElement);
    const callers = isForKeys ? (new Error().stack ?? "").split("\n").filter((line) => /:\d+:\d+/.test(line)) : [];
    if (callers.some((line) => !line.includes(ourFolder))) Reflect.set(window, "plancanvasPlanHasKeys", true);
    listen.apply(this ?? window, given);
  };
  addEventListener("unhandledrejection", (event) => report(String(event.reason)));
}
