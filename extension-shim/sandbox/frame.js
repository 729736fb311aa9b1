// Runs the one `@background` script that the keeper sends.

addEventListener("message", function start({ source, data, ports: [watchdog] }) {
  // A sibling frame can post here too, and an unsandboxed copy of this page would have our rights.
  if (source !== parent || self.origin !== "null") return;
  removeEventListener("message", start);
  watchdog.onmessage = () => watchdog.postMessage("free");
  const catcronLoop = catcronLoopGuard(() => watchdog.postMessage("stuck"));
  const isFirefox = location.protocol === "moz-extension:";
  if (isFirefox) Object.assign(globalThis, { catcronLoop });
  const takeThread = isFirefox ? () => {} : catcronReportTurns(watchdog);
  const channel = catcronChannel(data, (onMessage, onClose) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener("message", takeThread);
    port1.onmessage = (event) => (event.data ? onMessage(event.data) : onClose());
    parent.postMessage("dial", "*", [port2]);
    return { post: (message) => port1.postMessage(message), close: () => port1.close() };
  });
  takeThread();
  catcronRun(data, channel);
});
