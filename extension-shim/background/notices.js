/** Browser notifications. A click opens what the notification is about. */

import { openDashboard } from "./dashboard.js";
import * as host from "./host.js";
import { isScriptNotice, showForScript } from "./script-notices.js";

/** @param {Host.Notice} notice */
async function show(notice) {
  const { title, message, taskId, runId } = notice;
  const iconUrl = chrome.runtime.getURL("icons/128.png");
  /** @type {chrome.notifications.NotificationCreateOptions} */
  const options = { type: "basic", iconUrl, title, message };
  if (notice.id !== undefined) return showForScript(notice, options);
  const route = taskId ? `/task/${taskId}${runId ? `/run/${runId}` : ""}` : "/scripts";
  // The route is in the id, because the click may come to a later worker.
  await chrome.notifications.create(`${route} ${crypto.randomUUID()}`, options);
}

chrome.notifications.onClicked.addListener((id) => {
  if (!isScriptNotice(id)) openDashboard(id.split(" ")[0]);
  chrome.notifications.clear(id);
});

host.serve({ "notice.show": show });
