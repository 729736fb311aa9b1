/** Keeps one sandboxed frame for each `@background` script, and carries its messages. */

/** @type {Map<string, {frame: HTMLIFrameElement, ports: Set<chrome.runtime.Port>}>} */
const running = new Map();

/** @param {Host.Injection[]} injections */
function reconcile(injections) {
  const wanted = new Map(injections.map((injection) => [JSON.stringify(injection), injection]));
  for (const [key, { frame, ports }] of running) {
    if (wanted.has(key)) continue;
    frame.remove();
    for (const port of ports) port.disconnect();
    running.delete(key);
  }
  for (const [key, injection] of wanted) {
    if (!running.has(key)) running.set(key, { frame: start(injection), ports: new Set() });
  }
}

/** @param {Host.Injection} injection */
function start(injection) {
  const frame = document.createElement("iframe");
  // Before 154, Firefox has no sandbox key in the manifest: this alone takes away our rights.
  frame.sandbox.add("allow-scripts");
  frame.src = "frame.html";
  frame.addEventListener("load", () => frame.contentWindow?.postMessage(injection, "*"), {
    once: true,
  });
  document.body.append(frame);
  return frame;
}

// A frame dials by sending one end of a channel. Null on the channel means that it has closed.
addEventListener("message", ({ source, ports: [channel] }) => {
  const owner = [...running.values()].find(({ frame }) => frame.contentWindow === source);
  if (!owner || !channel) return;
  const port = chrome.runtime.connect({ name: "script" });
  owner.ports.add(port);
  port.onMessage.addListener((message) => channel.postMessage(message));
  port.onDisconnect.addListener(() => {
    owner.ports.delete(port);
    channel.postMessage(null);
  });
  channel.onmessage = ({ data }) => owner.ports.has(port) && port.postMessage(data);
});

function connect() {
  const port = chrome.runtime.connect({ name: "keeper" });
  port.onMessage.addListener(reconcile);
  port.onDisconnect.addListener(() => setTimeout(connect, 100));
}

connect();

export {};
