/** This classic script runs before the shell's modules load. It opens the socket and keeps the frame's greeting. */
{
  // The frame loads in parallel with the modules, and may greet before they listen.
  addEventListener("message", (event) => event.data?.type === "hello" && Reflect.set(window, "earlyGreeting", event));
  const key = /^\/canvas\/([0-9a-f]{12})$/.exec(location.pathname)?.[1];
  const address = `${location.origin.replace("http", "ws")}/api/session/${key}/socket`;
  if (key) Reflect.set(window, "earlySocket", new WebSocket(address));
}
