/** Calling page code. Its files are plain scripts, which share the extension's world in a page. */

import { CodedError, ignore } from "../background/errors.js";

// The last one's presence shows that all are there.
const FILES = [
  "elements",
  "controls",
  "snapshot",
  "reading",
  "acting",
  "filling",
  "keys",
  "steps",
  "scrolling",
  "picker/choice",
  "picker/overlay",
  "picker/picker",
  "recorder/meanings",
  "recorder/hovers",
  "recorder/gestures",
  "recorder/recorder",
  "calls",
].map((name) => `/page/${name}.js`);

/** @typedef {number | {tabId: number, frameId?: number}} Place A tab's page, or a frame of it. */

/** @param {Place} place */
export function targetOf(place) {
  const { tabId, frameId } = typeof place === "number" ? { tabId: place, frameId: 0 } : place;
  return { target: { tabId, frameIds: [frameId ?? 0] }, injectImmediately: true };
}

/**
 * Call one of `PAGE_FUNCTIONS`, after injecting the files if the page does not have them yet.
 * @template {keyof typeof PAGE_FUNCTIONS} N
 * @param {Place} where
 * @param {N} name
 * @param {Parameters<(typeof PAGE_FUNCTIONS)[N]>} args
 * @returns {Promise<Awaited<ReturnType<(typeof PAGE_FUNCTIONS)[N]>>>}
 */
export async function callInPage(where, name, ...args) {
  const place = targetOf(where);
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

/** @param {number} tabId @param {Errand | null} [errand] */
export async function startPicker(tabId, errand = null) {
  await callInPage(tabId, "pick", await overlayStyle(), errand);
}

export async function overlayStyle() {
  return (await fetch(chrome.runtime.getURL("page/picker/picker.css"))).text();
}
