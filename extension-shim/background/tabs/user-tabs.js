/** Tabs that are opened for the user to see. */

import * as host from "../host.js";

/** @type {Set<number>} Those whose end the host awaits. */
const reported = new Set();

/**
 * In a new window if there is none.
 * @param {string} url
 * @param {{active?: boolean, pinned?: boolean, after?: number}} options
 */
export async function showTab(url, { active = true, pinned = false, after } = {}) {
  const neighbour = after === undefined ? undefined : await chrome.tabs.get(after).catch(() => {});
  const place = neighbour && { windowId: neighbour.windowId, index: neighbour.index + 1 };
  const tab = await chrome.tabs.create({ url, active, pinned, ...place }).catch(async () => {
    return (await chrome.windows.create({ url, focused: active }))?.tabs?.[0];
  });
  if (tab?.id === undefined) throw new Error("the browser would not open a tab");
  return { tabId: tab.id, windowId: tab.windowId };
}

/** The user has clicked something outside the browser's window. @param {string} url */
export async function bringUp(url) {
  await chrome.windows.update((await showTab(url)).windowId, { focused: true });
}

chrome.tabs.onRemoved.addListener((tabId) => {
  // Not at once: the host must first have had the answer that names this tab.
  if (reported.delete(tabId)) setTimeout(() => host.notify("tab.closed", { tabId }), 100);
});

host.serve({
  "tab.show": async ({ url, ...options }) => {
    const { tabId } = await showTab(url, options);
    reported.add(tabId);
    return tabId;
  },
});
