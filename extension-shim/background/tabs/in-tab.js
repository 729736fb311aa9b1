/** Finding a tab, waiting for its events, and running a function in its page. */

import { callInPage, targetOf } from "../../page/inject.js";
import { CodedError } from "../errors.js";

// Chromium's and Firefox's words for a navigation that gave way to another.
export const ABORTED = /ERR_ABORTED|2152398850/;

/** @param {number} ms @returns {Promise<void>} */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** @template T @param {Promise<T>} work @param {number} ms @param {string} ifLate @returns {Promise<T>} */
export function withinTime(work, ms, ifLate) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, ms, new CodedError("timeout", ifLate));
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/**
 * Listen to one of the browser's events until `signal` ends.
 * @param {AbortSignal} signal @param {any} event @param {(details: any) => unknown} listener
 * @param {unknown[]} filters
 */
export function listen(signal, event, listener, ...filters) {
  event.addListener(listener, ...filters);
  signal.addEventListener("abort", () => event.removeListener(listener));
}

/**
 * Hear of one tab's top frame, apart from the blank page that a new tab starts with.
 * @param {AbortSignal} signal @param {number} tabId
 * @param {{[Name in keyof typeof chrome.webNavigation]?:
 *   (details: {url: string, error: string}) => unknown}} reactions
 */
export function onNavigation(signal, tabId, reactions) {
  for (const [name, react] of Object.entries(reactions)) {
    listen(signal, Reflect.get(chrome.webNavigation, name), (details) => {
      const isTopFrame = details.tabId === tabId && !details.frameId;
      if (isTopFrame && details.url.startsWith("http")) react(details);
    });
  }
}

/** @param {number} tabId */
export function getTab(tabId) {
  return chrome.tabs.get(tabId).catch(() => {
    throw new CodedError("notFound", `tabId: there is no tab ${tabId}`);
  });
}

/** @param {number} tabId */
export async function getPageTab(tabId) {
  const tab = await getTab(tabId);
  if (!tab.url?.startsWith("http")) {
    throw new CodedError("forbidden", `tabId: tab ${tabId} does not show an http(s) page`);
  }
  return tab;
}

/** @type {typeof callInPage} */
export async function runInTab(place, name, ...args) {
  await getPageTab(targetOf(place).target.tabId);
  return callInPage(place, name, ...args);
}

/**
 * Run a function in the page's own world. It is sent as text, and so must stand alone.
 * @template {any[]} A @template R
 * @param {import("../../page/inject.js").Place} place @param {(...args: A) => R} func @param {A} args
 * @returns {Promise<Awaited<R> | undefined>}
 */
export async function runAsPage(place, func, ...args) {
  const injection = { ...targetOf(place), func, args, world: /** @type {const} */ ("MAIN") };
  return /** @type {any} */ ((await chrome.scripting.executeScript(injection))[0]?.result);
}
