// Doing a job's steps in a tab that the user can see, and recording more there.

import { ignore } from "../../background/errors.js";
import { sleep } from "../../background/tabs/in-tab.js";
import { call } from "../lib/host.js";

/** @param {Record<string, unknown>} options A task's. */
export async function tryInSight(options) {
  const { id: tabId = 0 } = await chrome.tabs.create({ url: "about:blank" });
  try {
    return { tabId, trial: await call("steps.try", { tabId, options }) };
  } catch (error) {
    await chrome.tabs.remove(tabId).catch(ignore);
    throw error;
  }
}

/** Null if the user cancels. @param {number} tabId @returns {Promise<Host.Draft | null>} */
export function recordIn(tabId) {
  return chrome.runtime.sendMessage({ record: { tabId, isAwaited: true } });
}

/** Open a page, and record there until the user is done, which opens the editor. @param {string} url */
export async function recordAt(url) {
  const { id: tabId = 0 } = await chrome.tabs.create({ url });
  while (!(await chrome.tabs.get(tabId)).url?.startsWith("http")) await sleep(50);
  await chrome.runtime.sendMessage({ record: { tabId, url } });
}

export async function comeBack() {
  const own = await chrome.tabs.getCurrent();
  if (own) await chrome.tabs.update(own.id, { active: true });
}
