/** The hidden document that holds the `@background` scripts' frames. */

import { ignore } from "../errors.js";
import * as host from "../host.js";
import { post } from "../ports.js";

const KEEPER = "sandbox/keeper.html";

/** @type {Host.Injection[] | undefined} */
let wanted;
/** @type {Host.Injection[]} */
let scripts = [];
/** Those of the skill scripts that are being called. @type {Host.Injection[]} */
let skillCalls = [];
/** @type {chrome.runtime.Port | undefined} */
let keeper;

/** @param {Host.Injection[]} injections */
export function runInSandboxes(injections) {
  const isSame =
    injections.length === scripts.length && injections.every((one, n) => one === scripts[n]);
  scripts = injections;
  // Telling the keeper copies all of their code.
  if (!isSame || !wanted) reconcile();
}

/** @param {Host.Injection[]} injections */
function runSkillCalls(injections) {
  skillCalls = injections;
  return reconcile();
}

async function reconcile() {
  wanted = [...scripts, ...skillCalls];
  if (keeper) post(keeper, wanted);
  if (!chrome.offscreen) {
    // Firefox's background is a page, and can hold the document itself.
    if (wanted.length && !document.querySelector("iframe")) {
      document.body.append(Object.assign(document.createElement("iframe"), { src: `/${KEEPER}` }));
    }
  } else if (wanted.length) {
    await withKeeper("IFRAME_SCRIPTING", "Runs @background userscripts in sandboxed frames.");
  } else {
    await navigator.locks.request(KEEPER, () => chrome.offscreen.closeDocument().catch(ignore));
  }
}

/**
 * Chromium only. The document has loaded before `use` is called, and is not closed during it.
 * @param {`${chrome.offscreen.Reason}`} reason @param {string} justification
 * @param {() => unknown} [use]
 */
export function withKeeper(reason, justification, use) {
  return navigator.locks.request(KEEPER, async () => {
    const offscreen = { url: KEEPER, reasons: [reason], justification };
    // It fails if the document is there already, as it is after the worker restarts.
    await chrome.offscreen.createDocument(offscreen).catch(ignore);
    return use?.();
  });
}

/** @param {chrome.runtime.Port} port */
export function acceptKeeper(port) {
  keeper = port;
  if (wanted) post(port, wanted);
  port.onMessage.addListener((culprit) => host.notify("script.stuck", culprit));
  port.onDisconnect.addListener(() => {
    if (keeper !== port) return;
    keeper = undefined;
    setTimeout(() => wanted && reconcile(), 1000);
  });
}

host.connection.addEventListener("close", () => skillCalls.length && runSkillCalls([]));

host.serve({
  "skill.frames": ({ injections }) => runSkillCalls(injections),
});
