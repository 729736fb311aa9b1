/** Browser notifications. A click opens what the notification is about. */

import { openDashboard } from "./dashboard.js";
import * as host from "./host.js";

/** @param {{title: string, message: string, taskId?: string, runId?: string}} notice */
async function show({ title, message, taskId, runId }) {
  const route = taskId ? `/task/${taskId}${runId ? `/run/${runId}` : ""}` : "/scripts";
  // The route is in the id, because the click may come to a later worker.
  await chrome.notifications.create(`${route} ${crypto.randomUUID()}`, {
    type: "basic",
    iconUrl: chrome.runtime.getURL("icons/128.png"),
    title,
    message,
  });
}

chrome.notifications.onClicked.addListener((id) => {
  openDashboard(id.split(" ")[0]);
  chrome.notifications.clear(id);
});

host.serve({ "notice.show": show });
