/** A classic script, for what need not wait until the shell's modules have been read. */
{
  // The frame loads beside them, and may greet before they listen.
  addEventListener("message", (event) => event.data?.type === "hello" && Reflect.set(window, "earlyGreeting", event));
  const key = /^\/canvas\/([0-9a-f]{12})$/.exec(location.pathname)?.[1];
  const address = `${location.origin.replace("http", "ws")}/api/session/${key}/socket`;
  if (key) Reflect.set(window, "earlySocket", new WebSocket(address));
}
