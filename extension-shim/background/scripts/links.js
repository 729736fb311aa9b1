/** Offering to install the script behind a `.user.js` link. The host says which scripts are ours. */

import { openDashboard } from "../dashboard.js";
import { ignore } from "../errors.js";
import * as host from "../host.js";
import { isWorkTab } from "../tabs/work-tabs.js";

// A page can navigate with no click, and must not fill the window with offers.
const MOST_OFFERS = 3;

/** @type {Set<string>} */
const checking = new Set();

/** @param {string} url @param {number} tabId @param {boolean} loaded */
async function offer(url, tabId, loaded) {
  if (await isWorkTab(tabId)) return;
  const pages = await chrome.runtime.getContexts({ contextTypes: ["TAB"] });
  const offers = pages.filter(({ documentUrl }) => documentUrl?.includes("#/install?"));
  if (offers.length + checking.size > MOST_OFFERS) return;
  if (await host.request("script.isOurs", { url, loaded })) {
    await openDashboard(`/install?${new URLSearchParams({ url })}`);
  }
}

/** @param {string} address @param {number} tabId @param {boolean} loaded */
async function offerOnce(address, tabId, loaded) {
  const [url] = address.split("#");
  if (checking.has(url)) return;
  checking.add(url);
  await offer(url, tabId, loaded).catch(ignore);
  checking.delete(url);
}

/** @param {string} url */
const isLocal = (url) => ["localhost", "127.0.0.1", "[::1]"].includes(new URL(url).hostname);

// The navigation goes on untouched, so that another manager sees it as it always has.
chrome.webNavigation.onBeforeNavigate.addListener(
  ({ url, tabId, frameId }) => {
    if (frameId === 0 && !isLocal(url)) offerOnce(url, tabId, false);
  },
  { url: [{ schemes: ["http", "https"], pathSuffix: ".user.js" }] },
);

// The host asks this machine only for a file that the browser has already been given.
chrome.webRequest.onHeadersReceived.addListener(
  ({ url, tabId, method, statusCode }) => {
    const isFile = method === "GET" && [200, 304].includes(statusCode);
    const isScript = new URL(url).pathname.endsWith(".user.js");
    if (isFile && isScript && isLocal(url)) offerOnce(url, tabId, true);
    return undefined;
  },
  { urls: ["*://*/*.user.js*"], types: ["main_frame"] },
);
