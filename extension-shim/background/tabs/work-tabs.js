/** Opening and closing the tabs that the host works in. */

import { ignore } from "../errors.js";
import * as host from "../host.js";
import { startDrawing, stopDrawing } from "./drawing.js";
import { createTab } from "./user-tabs.js";

// Above any tab's id, and below the rules of http-hop.js.
const REVALIDATE_RULE = 2_145_999_999;

/** @type {Set<number>} */
const readingTabs = new Set();

/** @param {Host.OpenTab} params With hosts, the tab can go to no others. */
async function open({ hosts, isDrawn }) {
  const { tabId } = await createTab({ url: "about:blank", active: false }, { state: "minimized" });
  await adopt(tabId);
  if (hosts) await prepareForReading(tabId, hosts);
  if (hosts && isDrawn) await startDrawing(tabId, hosts);
  return tabId;
}

/**
 * Keep the tab to its hosts, and have it ask the site whether what is in the cache is still current.
 * @param {number} tabId @param {string[]} hosts
 */
function prepareForReading(tabId, hosts) {
  readingTabs.add(tabId);
  return chrome.declarativeNetRequest.updateSessionRules({
    removeRuleIds: [REVALIDATE_RULE],
    addRules: [
      {
        id: tabId,
        action: { type: "block" },
        condition: {
          tabIds: [tabId],
          excludedRequestDomains: hosts,
          resourceTypes: ["main_frame"],
        },
      },
      {
        id: REVALIDATE_RULE,
        action: {
          type: "modifyHeaders",
          requestHeaders: [{ header: "Cache-Control", operation: "set", value: "max-age=0" }],
        },
        condition: {
          tabIds: [...readingTabs],
          resourceTypes: ["main_frame", "sub_frame", "stylesheet", "script", "xmlhttprequest"],
        },
      },
    ],
  });
}

/** @param {number} tabId */
export async function adopt(tabId) {
  // Remembered across a restart of the worker, so that the tab is not left behind.
  await chrome.storage.session.set({ [tabId]: true });
  await chrome.tabs.update(tabId, { autoDiscardable: false, muted: true });
}

/** @param {number} tabId */
export async function isWorkTab(tabId) {
  return Boolean((await chrome.storage.session.get(`${tabId}`))[tabId]);
}

/** @param {{tabId: number}} params */
function close({ tabId }) {
  return chrome.tabs.remove(tabId).catch(ignore);
}

/** Close those of an earlier connection. The host that knew them has gone. */
export async function closeLeftovers() {
  const tabIds = Object.keys(await chrome.storage.session.get())
    .map(Number)
    .filter(Boolean);
  await Promise.all(tabIds.map((tabId) => close({ tabId })));
}

chrome.tabs.onRemoved.addListener(async (tabId) => {
  if (!(await isWorkTab(tabId))) return;
  readingTabs.delete(tabId);
  stopDrawing(tabId);
  await chrome.storage.session.remove(`${tabId}`);
  const removeRuleIds = readingTabs.size ? [tabId] : [tabId, REVALIDATE_RULE];
  await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds });
  // Not at once: the last messages of its pages must still be known to come from a work tab.
  setTimeout(() => host.notify("tab.closed", { tabId }), 100);
});

host.connection.addEventListener("close", closeLeftovers);
host.serve({ "tab.open": open, "tab.close": close });
