/** “Watch this page”: its entry in the context menu, and the way from the picker to the form. */

import { startPicker } from "../page/inject.js";
import { inWords, reasonsLoaded } from "../ui/lib/reasons.js";
import { openDashboard } from "./dashboard.js";
import { asFailure, ignore } from "./errors.js";
import * as host from "./host.js";
import { noteMark } from "./recorder.js";

const MENU_ID = "watch-page";

/** @typedef {{pick?: Host.Pick, ignore?: Host.Target[]}} Picked */

/** @param {string} url @param {Picked} picked */
function openForm(url, picked) {
  return openDashboard(`/watch?${new URLSearchParams({ url, picked: JSON.stringify(picked) })}`);
}

/**
 * @param {{describe?: Host.Methods["watch.describe"]["params"], picked?: Picked, errand?: Errand}} message
 * @param {chrome.tabs.Tab} tab
 */
async function answerPicker({ describe, picked = {}, errand }, { id = 0, url = "" }) {
  if (describe) return host.request("watch.describe", describe);
  if (errand?.mark) return noteMark(id, url, errand.mark, picked);
  if (!errand?.taskId) return openForm(url, picked);
  await host.request("watch.mend", { id: errand.taskId, target: picked.pick?.target });
  return openDashboard(`/task/${errand.taskId}`);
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

chrome.runtime.onMessage.addListener((message, { tab }, respond) => {
  if (!(message?.describe || message?.picked) || !tab?.url) return false;
  answerPicker(message, tab).then(
    (result) => respond({ result }),
    async (error) => {
      await reasonsLoaded;
      const { reason, message } = asFailure(error);
      respond({ problem: inWords(reason ?? message) });
    },
  );
  return true;
});
