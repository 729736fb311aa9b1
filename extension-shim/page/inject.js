/** Calling page code. Its files are plain scripts, which share the extension's world in a page. */

import { CodedError, ignore } from "../background/errors.js";

// The last one's presence shows that all are there.
const FILES = [
  "elements",
  "controls",
  "snapshot",
  "reading",
  "acting",
  "scrolling",
  "picker/choice",
  "picker/overlay",
  "picker/picker",
  "calls",
].map((name) => `/page/${name}.js`);

/**
 * Call one of `PAGE_FUNCTIONS`, after injecting the files if the page does not have them yet.
 * @template {keyof typeof PAGE_FUNCTIONS} N
 * @param {number} tabId
 * @param {N} name
 * @param {Parameters<(typeof PAGE_FUNCTIONS)[N]>} args
 * @returns {Promise<Awaited<ReturnType<(typeof PAGE_FUNCTIONS)[N]>>>}
 */
export async function callInPage(tabId, name, ...args) {
  const place = { target: { tabId }, injectImmediately: true };
  /** @param {N} name @param {string} args @returns {any} */
  const func = (name, args) => (typeof answerCall === "function" ? answerCall(name, args) : "bare");
  // As text, because Chromium would drop each property that is null.
  const injection = {
    ...place,
    func,
    args: /** @type {[N, string]} */ ([name, JSON.stringify(args)]),
  };
  const call = async () => (await chrome.scripting.executeScript(injection))[0]?.result;
  let result = await call();
  // Only then is it certain that nothing ran, so that a click is never made twice.
  if (result === "bare") {
    // This fails if another call has injected them meanwhile.
    await chrome.scripting.executeScript({ ...place, files: FILES }).catch(ignore);
    result = await call();
  }
  if (!result || result === "bare") throw new Error("the page could not be read");
  if (result.failure) throw new CodedError(result.failure.code, result.failure.message);
  return result;
}

/** @param {chrome.tabs.Tab | undefined} tab */
export function canPick(tab) {
  return /^https?:/.test(tab?.url ?? "");
}

/** @param {number} tabId @param {Mending | null} [mending] */
export async function startPicker(tabId, mending = null) {
  const css = await fetch(chrome.runtime.getURL("page/picker/picker.css"));
  await callInPage(tabId, "pick", await css.text(), mending);
}
