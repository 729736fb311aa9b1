/** Offering to install the script behind a `.user.js` link. The host says which scripts are ours. */

import { openDashboard } from "./dashboard.js";
import { ignore } from "./errors.js";
import * as host from "./host.js";
import { isWorkTab } from "./work-tabs.js";

// A page can navigate with no click, and must not fill the window with offers.
const MOST_OFFERS = 3;

/** @type {Set<string>} */
const checking = new Set();

/** @param {string} url @param {number} tabId */
async function offer(url, tabId) {
  if (await isWorkTab(tabId)) return;
  const pages = await chrome.runtime.getContexts({ contextTypes: ["TAB"] });
  const offers = pages.filter(({ documentUrl }) => documentUrl?.includes("#/install?"));
  if (offers.length + checking.size > MOST_OFFERS) return;
  if (await host.request("script.isOurs", { url })) {
    await openDashboard(`/install?${new URLSearchParams({ url })}`);
  }
}

// The navigation goes on untouched, so that another manager sees it as it always has.
chrome.webNavigation.onBeforeNavigate.addListener(
  async ({ url: address, tabId, frameId }) => {
    const [url] = address.split("#");
    if (frameId !== 0 || checking.has(url)) return;
    checking.add(url);
    await offer(url, tabId).catch(ignore);
    checking.delete(url);
  },
  { url: [{ schemes: ["http", "https"], pathSuffix: ".user.js" }] },
);
