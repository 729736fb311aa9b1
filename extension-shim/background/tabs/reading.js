/** Navigating and reading tabs. The host has chosen which. */

import { CodedError } from "../errors.js";
import * as host from "../host.js";
import { ABORTED, getTab, listen, onNavigation, runInTab, sleep, withinTime } from "./in-tab.js";
import { BLOCKED, calm, followRequests, settle } from "./settle.js";

const POLL_MS = 100;
// A file that is not shown by then is being saved, of which Firefox says nothing.
const STATUS_MS = 500;
const SHOW_FILE_MS = 3000;
const BLANK_PAGE_MS = 5000;

/** @param {Host.NavigateTab} params */
async function navigate(params) {
  const { tabId, url, waitUntil, timeout, followRequests: isFollowed, afresh } = params;
  await blankPageIn(tabId);
  // The browser does nothing when it is sent to the address with a fragment that it already shows.
  const isShown = afresh || ((await getTab(tabId)).url === new URL(url).href && url.includes("#"));
  /** @type {PromiseWithResolvers<void>} */
  const { promise, resolve, reject } = Promise.withResolvers();
  let committed = false;
  async function onFile() {
    await sleep(SHOW_FILE_MS);
    if (!committed) reject(new CodedError("conflict", `${url} is a file, which is not shown`));
  }
  if (isFollowed) followRequests(tabId, reject, onFile);
  const ended = new AbortController();
  /** @type {number | undefined} */
  let status;
  const answered = Promise.withResolvers();
  const page = { tabId, types: ["main_frame"], urls: ["http://*/*", "https://*/*"] };
  const noteStatus = (/** @type {any} */ reply) => {
    status = reply.statusCode;
    if (reply.statusCode < 300 || reply.statusCode >= 400) answered.resolve(true);
  };
  listen(ended.signal, chrome.webRequest.onHeadersReceived, noteStatus, page);
  listen(ended.signal, chrome.webRequest.onResponseStarted, noteStatus, page);
  onNavigation(ended.signal, tabId, {
    onCommitted() {
      committed = true;
      if (!waitUntil) resolve();
    },
    onCompleted: () => committed && resolve(),
    onReferenceFragmentUpdated(event) {
      if (!committed && !isShown && event.url === new URL(url).href) resolve();
    },
    onErrorOccurred({ url, error }) {
      if (ABORTED.test(error) || (isFollowed && BLOCKED.test(error))) return;
      if (params.anyStatus && status && status >= 400) return resolve();
      reject(new CodedError("network", `${url} did not load: ${error}`));
    },
  });
  try {
    const going = isShown
      ? chrome.tabs.reload(tabId, { bypassCache: afresh })
      : chrome.tabs.update(tabId, { url });
    await withinTime(
      Promise.all([going, promise]),
      timeout,
      `${url} did not load in ${timeout} ms`,
    );
    // Firefox may tell of the reply after the page has loaded.
    if (params.anyStatus && committed) await Promise.race([answered.promise, sleep(STATUS_MS)]);
  } finally {
    ended.abort();
  }
  const tab = await getTab(tabId);
  return { tabId, url: tab.url ?? "", title: tab.title?.toWellFormed() ?? "", status };
}

/** A new tab's blank page, if it arrives late, cancels a navigation. @param {number} tabId */
async function blankPageIn(tabId) {
  for (const deadline = Date.now() + BLANK_PAGE_MS; Date.now() < deadline; await sleep(10)) {
    const { url, pendingUrl, status } = await getTab(tabId);
    if (status !== "loading" || (pendingUrl || url || "about:blank") !== "about:blank") return;
  }
}

/** @param {Host.WaitInTab} params */
async function waitFor({ tabId, selector, timeout }) {
  const deadline = Date.now() + timeout;
  for (;;) {
    const sight = await runInTab(tabId, "describeElement", selector).catch((error) => {
      // The page may be on its way to another.
      if (error instanceof CodedError || Date.now() >= deadline) throw error;
    });
    if (sight?.found) return sight;
    if (Date.now() >= deadline) return { found: false };
    await sleep(POLL_MS);
  }
}

/** The others are part of their parent's copy. @param {Host.ListFrames} params */
async function foreignFrames({ tabId }) {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  const origins = new Map(frames.map(({ frameId, url }) => [frameId, URL.parse(url)?.origin]));
  return frames
    .filter((each) => each.frameId && each.url.startsWith("http") && !each.errorOccurred)
    .filter((each) => origins.get(each.frameId) !== origins.get(each.parentFrameId))
    .map(({ frameId, url }) => ({ id: frameId, url }));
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
  "tab.read": (wanted) => runInTab(wanted, "readShown", wanted),
  "tab.frames": foreignFrames,
  "tab.readSource": (wanted) => runInTab(wanted.tabId, "readSource", wanted),
  "tab.boxes": async (wanted) => (await runInTab(wanted.tabId, "measureBoxes", wanted)).boxes,
  "tab.settle": settle,
  "tab.calm": calm,
  "tab.waitFor": waitFor,
  "tab.list": list,
});
