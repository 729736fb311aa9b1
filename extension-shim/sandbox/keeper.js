/** Keeps one sandboxed frame for each `@background` script, and carries its messages. */

import { Watchdog } from "./watchdog.js";

// Chromium ends the frames' process a little after its last frame has gone.
const RESTART_MS = 3000;

/**
 * @typedef {object} Sandbox
 * @property {HTMLIFrameElement} frame
 * @property {Set<chrome.runtime.Port>} ports
 * @property {() => void} unwatch
 */

/** @type {Map<string, Sandbox>} */
const running = new Map();
const watchdog = new Watchdog(recover);
/** @type {Host.Injection[]} */
let wanted = [];
let isRestarting = false;
/** @type {chrome.runtime.Port} */
let background;

/** @param {Host.Injection[]} injections */
function reconcile(injections) {
  wanted = injections;
  const entries = isRestarting ? [] : injections;
  const byKey = new Map(entries.map((injection) => [JSON.stringify(injection), injection]));
  for (const [key, { frame, ports, unwatch }] of running) {
    if (byKey.has(key)) continue;
    frame.remove();
    unwatch();
    for (const port of ports) port.disconnect();
    running.delete(key);
  }
  for (const [key, injection] of byKey) {
    if (!running.has(key)) running.set(key, start(injection));
  }
}

/**
 * @param {Host.Injection | undefined} culprit
 * @param {boolean} isThreadLost Then the others can go on only in a new process.
 */
function recover(culprit, isThreadLost) {
  const { id, revision } = culprit?.script ?? {};
  background.postMessage({ id, revision });
  if (isThreadLost) {
    isRestarting = true;
    setTimeout(() => {
      isRestarting = false;
      reconcile(wanted);
    }, RESTART_MS);
  }
  reconcile(wanted.filter(({ script }) => script.id !== id));
}

/**
 * @param {Host.Injection} injection
 * @returns {Sandbox}
 */
function start(injection) {
  const frame = document.createElement("iframe");
  // Before 154, Firefox has no sandbox key in the manifest: this alone takes away our rights.
  frame.sandbox.add("allow-scripts");
  frame.src = "frame.html";
  const { theirs, stop } = watchdog.watch(injection);
  const hand = () => frame.contentWindow?.postMessage(injection, "*", [theirs]);
  frame.addEventListener("load", hand, { once: true });
  document.body.append(frame);
  return { frame, ports: new Set(), unwatch: stop };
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
  background = chrome.runtime.connect({ name: "keeper" });
  background.onMessage.addListener(reconcile);
  background.onDisconnect.addListener(() => setTimeout(connect, 100));
}

connect();
