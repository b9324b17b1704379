/** This classic script runs before the shell's modules load. It opens the socket and notes what the frame does. */
{
  // The frame loads in parallel with the modules, and may greet or finish loading before they listen.
  addEventListener("message", (event) => event.data?.type === "hello" && Reflect.set(window, "earlyGreeting", event));
  document.addEventListener(
    "load",
    (event) => event.target instanceof HTMLIFrameElement && Reflect.set(window, "hasFrameLoaded", true),
    { capture: true },
  );
  const key = /^\/canvas\/([0-9a-f]{12})$/.exec(location.pathname)?.[1];
  const address = `${location.origin.replace("http", "ws")}/api/session/${key}/socket`;
  if (key) Reflect.set(window, "earlySocket", new WebSocket(address));
}
