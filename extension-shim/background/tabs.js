/** Navigating and reading tabs. The host has chosen which. */

import { CodedError } from "./errors.js";
import * as host from "./host.js";
import { describeElement, serializePage } from "./in-page.js";

const POLL_MS = 100;
// A page whose text holds still for this long has finished drawing.
const SETTLE_MS = 500;
// Chromium's and Firefox's words for a navigation that gave way to another.
const ABORTED = /ERR_ABORTED|2152398850/;

/** @param {{tabId: number, url: string, waitUntil: boolean, timeout: number}} params */
async function navigate({ tabId, url, waitUntil, timeout }) {
  await getTab(tabId);
  /** @type {PromiseWithResolvers<void>} */
  const { promise, resolve, reject } = Promise.withResolvers();
  let committed = false;
  const { webNavigation } = chrome;
  const stops = [
    watch(webNavigation.onCommitted, tabId, () => {
      committed = true;
      if (!waitUntil) resolve();
    }),
    watch(webNavigation.onCompleted, tabId, () => committed && resolve()),
    watch(webNavigation.onReferenceFragmentUpdated, tabId, (event) => {
      if (!committed && event.url === new URL(url).href) resolve();
    }),
    watch(webNavigation.onErrorOccurred, tabId, ({ url, error }) => {
      if (!ABORTED.test(error)) reject(new CodedError("network", `${url} did not load: ${error}`));
    }),
  ];
  const late = new CodedError("timeout", `${url} did not load in ${timeout} ms`);
  const timer = setTimeout(reject, timeout, late);
  try {
    await Promise.all([chrome.tabs.update(tabId, { url }), promise]);
  } finally {
    clearTimeout(timer);
    for (const stop of stops) stop();
  }
  const tab = await getTab(tabId);
  return { tabId, url: tab.url ?? "", title: tab.title?.toWellFormed() ?? "" };
}

/**
 * Hear of one tab's top frame, apart from the blank page that a new tab starts with.
 * @param {{addListener: (listener: any) => void, removeListener: (listener: any) => void}} event
 * @param {number} tabId
 * @param {(details: {url: string, error: string}) => unknown} react
 */
function watch(event, tabId, react) {
  /** @param {{tabId: number, frameId: number, url: string, error: string}} details */
  const listener = (details) => {
    if (details.tabId === tabId && !details.frameId && details.url.startsWith("http")) {
      react(details);
    }
  };
  event.addListener(listener);
  return () => event.removeListener(listener);
}

/** @param {{tabId: number, selector: string | null, maxLength: number, removeTags: string[]}} params */
function read({ tabId, selector, maxLength, removeTags }) {
  return runInTab(tabId, serializePage, [selector ?? "html", maxLength, removeTags]);
}

/** @param {{tabId: number, selector: string, timeout: number, settle?: boolean}} params */
async function waitFor({ tabId, selector, timeout, settle }) {
  const deadline = Date.now() + timeout;
  let lastLength;
  for (;;) {
    const sight = await runInTab(tabId, describeElement, [selector]).catch((error) => {
      // The page may be on its way to another.
      if (error instanceof CodedError || Date.now() >= deadline) throw error;
    });
    const element = sight?.element;
    const ready = element && (!settle || sight.length === lastLength);
    if (ready || Date.now() >= deadline)
      return element ? { found: true, element } : { found: false };
    lastLength = sight?.length;
    await new Promise((resolve) => setTimeout(resolve, element ? SETTLE_MS : POLL_MS));
  }
}

async function list() {
  return (await chrome.tabs.query({})).map(({ id, url, title, active, windowId, discarded }) => ({
    tabId: id ?? chrome.tabs.TAB_ID_NONE,
    url: url ?? "",
    title: title?.toWellFormed() ?? "",
    active,
    windowId,
    discarded: discarded ?? false,
  }));
}

/** @param {number} tabId */
function getTab(tabId) {
  return chrome.tabs.get(tabId).catch(() => {
    throw new CodedError("notFound", `tabId: there is no tab ${tabId}`);
  });
}

/**
 * @param {number} tabId
 * @param {(...args: any[]) => unknown} func
 * @param {unknown[]} args
 * @returns {Promise<any>}
 */
async function runInTab(tabId, func, args) {
  if (!(await getTab(tabId)).url?.startsWith("http")) {
    throw new CodedError("forbidden", `tabId: tab ${tabId} does not show an http(s) page`);
  }
  const target = { tabId };
  const [frame] = await chrome.scripting.executeScript({
    target,
    func,
    args,
    injectImmediately: true,
  });
  const result = /** @type {{failure?: Failure} | undefined} */ (frame?.result);
  if (!result) throw new Error("the page could not be read");
  if (result.failure) throw new CodedError(result.failure.code, result.failure.message);
  return result;
}

host.serve({
  "tab.navigate": navigate,
  "tab.read": read,
  "tab.waitFor": waitFor,
  "tab.list": list,
});
