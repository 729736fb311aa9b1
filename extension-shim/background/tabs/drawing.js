/** Keeping a hidden tab's pages going: the browser gives them no frames, and slows their timers. */

import { ignore } from "../errors.js";

// A page's dialog, or a frame that hangs, must not hold up the wait.
const ANSWER_MS = 1000;
const PREFIX = "drawing-";

/** @type {Set<number>} */
const drawn = new Set();

/** @param {number} tabId */
export function isDrawn(tabId) {
  return drawn.has(tabId);
}

/** The script must be there before the page's own. @param {number} tabId @param {string[]} hosts */
export async function startDrawing(tabId, hosts) {
  drawn.add(tabId);
  const isAddress = (/** @type {string} */ host) => /^[\d.]+$|:/.test(host);
  await chrome.scripting.registerContentScripts([
    {
      id: PREFIX + tabId,
      matches: hosts.map((host) => `*://${isAddress(host) ? "" : "*."}${host}/*`),
      js: ["/page/drawing.js"],
      world: "MAIN",
      runAt: "document_start",
      allFrames: true,
      persistAcrossSessions: false,
    },
  ]);
}

/** @param {number} tabId */
export function stopDrawing(tabId) {
  drawn.delete(tabId);
  return chrome.scripting.unregisterContentScripts({ ids: [PREFIX + tabId] }).catch(ignore);
}

/** Gives whether a page still waits for a short timer. @param {number} tabId @returns {Promise<boolean>} */
export async function drawFrames(tabId) {
  if (!drawn.has(tabId)) return false;
  const drawing = chrome.scripting.executeScript({
    target: { tabId, allFrames: true },
    func: () => Reflect.get(window, Symbol.for("catcron.draw"))?.(),
    world: "MAIN",
    injectImmediately: true,
  });
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ANSWER_MS, true);
    drawing
      .then((frames) => frames.some((frame) => frame?.result), ignore)
      .then((isBusy) => resolve(Boolean(isBusy)))
      .finally(() => clearTimeout(timer));
  });
}
