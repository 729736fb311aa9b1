/** “Watch this page”: its entry in the context menu, and the way from the picker to the form. */

import { startPicker } from "../page/inject.js";
import { openDashboard } from "./dashboard.js";
import { ignore } from "./errors.js";

const MENU_ID = "watch-page";

/** @param {string} url @param {{selector?: string, ignore?: string[]}} picked */
function openForm(url, { selector, ignore = [] }) {
  const query = new URLSearchParams({ url, ...(selector && { selector }) });
  for (const each of ignore) query.append("ignore", each);
  return openDashboard(`/watch?${query}`);
}

chrome.contextMenus.create(
  {
    id: MENU_ID,
    title: chrome.i18n.getMessage("watchThisPage"),
    contexts: ["page", "selection", "link", "image"],
    documentUrlPatterns: ["http://*/*", "https://*/*"],
  },
  // It is still there from an earlier worker.
  () => ignore(chrome.runtime.lastError),
);

chrome.contextMenus.onClicked.addListener(({ menuItemId, pageUrl = "" }, tab) => {
  if (menuItemId !== MENU_ID || tab?.id === undefined) return;
  // Where no picker can be shown, the whole page can still be watched.
  startPicker(tab.id).catch(() => openForm(pageUrl, {}));
});

chrome.runtime.onMessage.addListener((message, { tab }) => {
  if (message?.picked && tab?.url) openForm(tab.url, message.picked);
});
