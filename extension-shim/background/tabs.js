/** Navigating and reading tabs. The host has chosen which. */

import { CodedError } from "./errors.js";
import * as host from "./host.js";
import { describeElement, serializePage } from "./in-page.js";
import { ABORTED, getTab, runInTab, sleep, watch } from "./in-tab.js";

const POLL_MS = 100;
// A page whose text holds still for this long has finished drawing.
const SETTLE_MS = 500;

/** @param {{tabId: number, url: string, waitUntil: boolean, timeout: number}} params */
async function navigate({ tabId, url, waitUntil, timeout }) {
  // The browser does nothing when it is sent to the address with a fragment that it already shows.
  const isShown = (await getTab(tabId)).url === new URL(url).href && url.includes("#");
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
      if (!committed && !isShown && event.url === new URL(url).href) resolve();
    }),
    watch(webNavigation.onErrorOccurred, tabId, ({ url, error }) => {
      if (!ABORTED.test(error)) reject(new CodedError("network", `${url} did not load: ${error}`));
    }),
  ];
  const late = new CodedError("timeout", `${url} did not load in ${timeout} ms`);
  const timer = setTimeout(reject, timeout, late);
  try {
    const going = isShown ? chrome.tabs.reload(tabId) : chrome.tabs.update(tabId, { url });
    await Promise.all([going, promise]);
  } finally {
    clearTimeout(timer);
    for (const stop of stops) stop();
  }
  const tab = await getTab(tabId);
  return { tabId, url: tab.url ?? "", title: tab.title?.toWellFormed() ?? "" };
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
    await sleep(element ? SETTLE_MS : POLL_MS);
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

host.serve({
  "tab.navigate": navigate,
  "tab.read": read,
  "tab.waitFor": waitFor,
  "tab.list": list,
});
