/** Browser notifications. A click opens what the notification is about. */

import { inWords, wordsLoaded } from "../ui/lib/engine-words.js";
import { openDashboard } from "./dashboard.js";
import * as host from "./host.js";
import { isScriptNotice, showForScript } from "./script-notices.js";

/** @param {Host.Notice} notice */
async function show(notice) {
  const { title, message } = notice;
  const iconUrl = chrome.runtime.getURL("icons/128.png");
  /** @type {chrome.notifications.NotificationCreateOptions} */
  const options = { type: "basic", iconUrl, title, message };
  if (notice.id !== undefined) return showForScript(notice, options);
  await wordsLoaded;
  Object.assign(options, translated(notice));
  // The route is in the id, because the click may come to a later worker.
  await chrome.notifications.create(`${routeOf(notice)} ${crypto.randomUUID()}`, options);
}

/** One that names no task and no script is about tasks, as their summary is. @param {Host.Notice} notice */
function routeOf({ taskId, runId, scriptId }) {
  if (taskId) return `/task/${taskId}${runId ? `/run/${runId}` : ""}`;
  return scriptId ? `/script/${scriptId}` : "/tasks";
}

/** Only a summary's title and catcron's own first paragraph are translated. @param {Host.Notice} notice */
function translated({ title, message, taskId, verbatim }) {
  if (verbatim) return { title: taskId ? title : inWords(title), message };
  const [first, ...rest] = message.split("\n\n");
  return {
    title,
    // The engine puts commands between backticks, which a notification cannot show as code.
    message: [inWords(first).replace(/`(catcron [^`\n]+)`/g, "“$1”"), ...rest].join("\n\n"),
  };
}

chrome.notifications.onClicked.addListener((id) => {
  if (!isScriptNotice(id)) openDashboard(id.split(" ")[0]);
  chrome.notifications.clear(id);
});

host.serve({ "notice.show": show });
