/** Finding a tab, hearing of its navigations, and running a function in its page. */

import { callInPage } from "../../page/inject.js";
import { CodedError } from "../errors.js";

// Chromium's and Firefox's words for a navigation that gave way to another.
export const ABORTED = /ERR_ABORTED|2152398850/;

/** @param {number} ms @returns {Promise<void>} */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Hear of one tab's top frame, apart from the blank page that a new tab starts with.
 * @param {{addListener: (listener: any) => void, removeListener: (listener: any) => void}} event
 * @param {number} tabId
 * @param {(details: {url: string, error: string}) => unknown} react
 */
export function watch(event, tabId, react) {
  /** @param {{tabId: number, frameId: number, url: string, error: string}} details */
  const listener = (details) => {
    if (details.tabId === tabId && !details.frameId && details.url.startsWith("http")) {
      react(details);
    }
  };
  event.addListener(listener);
  return () => event.removeListener(listener);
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
export async function runInTab(tabId, name, ...args) {
  await getPageTab(tabId);
  return callInPage(tabId, name, ...args);
}
