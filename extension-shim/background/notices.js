/** Browser notifications. A click opens what the notification is about. */

import { inWords, reasonsLoaded } from "../ui/lib/reasons.js";
import { openDashboard } from "./dashboard.js";
import { isScriptNotice, showForScript } from "./gm/notifications.js";
import * as host from "./host.js";

/** @param {Host.Notice} notice */
async function show(notice) {
  await reasonsLoaded;
  const title = notice.titleReason ? inWords(notice.titleReason) : notice.title;
  // The engine puts commands between backticks, which a notification cannot show as code.
  const message = notice.reason
    ? inWords(notice.reason).replace(/`(catcron [^`\n]+)`/g, "“$1”")
    : String(notice.message);
  const iconUrl = chrome.runtime.getURL("icons/128.png");
  /** @type {chrome.notifications.NotificationCreateOptions} */
  const options = { type: "basic", iconUrl, title, message };
  if (notice.id !== undefined) return showForScript(notice, options);
  // The route is in the id, because the click may come to a later worker.
  await chrome.notifications.create(`${routeOf(notice)} ${crypto.randomUUID()}`, options);
}

/** One that names no task and no script is about tasks, as their summary is. @param {Host.Notice} notice */
function routeOf({ taskId, runId, scriptId }) {
  if (taskId) return `/task/${taskId}${runId ? `/run/${runId}` : ""}`;
  return scriptId ? `/script/${scriptId}` : "/";
}

chrome.notifications.onClicked.addListener((id) => {
  if (!isScriptNotice(id)) openDashboard(id.split(" ")[0]);
  chrome.notifications.clear(id);
});

host.serve({ "notice.show": show });
