/** Tabs that are opened for the user to see. */

import * as host from "../host.js";

/** @type {Set<number>} Those whose end the host awaits. */
const reported = new Set();

/**
 * @param {chrome.tabs.CreateProperties} wanted
 * @param {chrome.windows.CreateData} ifNoWindow The kind of window that is then made for it.
 */
export async function createTab(wanted, ifNoWindow = { focused: wanted.active }) {
  const tab = await chrome.tabs.create(wanted).catch(async () => {
    return (await chrome.windows.create({ url: wanted.url, ...ifNoWindow }))?.tabs?.[0];
  });
  if (tab?.id === undefined) throw new Error("the browser would not open a tab");
  return { tabId: tab.id, windowId: tab.windowId };
}

/** The user has clicked something outside the browser's window. @param {string} url */
export async function bringUp(url) {
  const { windowId } = await createTab({ url, active: true });
  await chrome.windows.update(windowId, { focused: true });
}

chrome.tabs.onRemoved.addListener((tabId) => {
  // Not at once: the host must first have had the answer that names this tab.
  if (reported.delete(tabId)) setTimeout(() => host.notify("tab.closed", { tabId }), 100);
});

host.serve({
  "tab.show": async ({ url, active, pinned, after }) => {
    const neighbour =
      after === undefined ? undefined : await chrome.tabs.get(after).catch(() => {});
    const place = neighbour && { windowId: neighbour.windowId, index: neighbour.index + 1 };
    const { tabId } = await createTab({ url, active, pinned, ...place });
    reported.add(tabId);
    return tabId;
  },
});
