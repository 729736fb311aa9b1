/** The notifications of `GM_notification`. The host says what a click on one opens. */

import { openDashboard } from "../dashboard.js";
import { ignore } from "../errors.js";
import * as host from "../host.js";
import { bringUp } from "../tabs/user-tabs.js";

const IMAGE_MS = 3000;
const MAX_IMAGE_BYTES = 2_000_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** @type {Map<string, ReturnType<typeof setTimeout>>} */
const timers = new Map();
/** @type {Promise<unknown>} So that a notification is closed only after it has been shown. */
let showing = Promise.resolve();

// Both are in the browser's id, because the click may come to a later worker.
/** @param {string | undefined} scriptId @param {string | undefined} id */
const browserId = (scriptId, id) => `script ${scriptId} ${id}`;

/** @param {string} name */
export function isScriptNotice(name) {
  return name.startsWith("script ");
}

/**
 * @param {Host.Notice} notice
 * @param {chrome.notifications.NotificationCreateOptions} plain
 */
export function showForScript(notice, plain) {
  const shown = show(notice, plain);
  showing = shown.catch(ignore);
  return shown;
}

/**
 * @param {Host.Notice} notice
 * @param {chrome.notifications.NotificationCreateOptions} plain
 */
async function show({ scriptId, id, image, timeout, silent }, plain) {
  const name = browserId(scriptId, id);
  // Firefox has no such option.
  const options = chrome.offscreen ? { ...plain, silent } : plain;
  const iconUrl = (image && (await asDataUrl(image).catch(ignore))) || plain.iconUrl;
  stopTimer(name);
  await chrome.notifications
    .create(name, { ...options, iconUrl })
    .catch(() => chrome.notifications.create(name, options));
  if (timeout) timers.set(name, setTimeout(expire, Math.min(timeout, LONGEST_TIMER_MS), name));
}

/** Without cookies, since an image may be on any host. @param {string} url */
async function asDataUrl(url) {
  if (url.startsWith("data:image/")) return url;
  if (!url.startsWith("http")) return;
  const response = await fetch(url, { credentials: "omit", signal: AbortSignal.timeout(IMAGE_MS) });
  const blob = await response.blob();
  if (!blob.type.startsWith("image/") || blob.size > MAX_IMAGE_BYTES) return;
  return `data:${blob.type};base64,${new Uint8Array(await blob.arrayBuffer()).toBase64()}`;
}

/** @param {string} name */
function stopTimer(name) {
  clearTimeout(timers.get(name));
  timers.delete(name);
}

/** @param {string} name */
function expire(name) {
  end(name, false, false);
  chrome.notifications.clear(name);
}

/** @param {string} name @param {boolean} clicked @param {boolean} byUser */
async function end(name, clicked, byUser) {
  stopTimer(name);
  const [, scriptId, ...words] = name.split(" ");
  /** @type {Host.Destination} */
  const { url, dashboard } = await host
    .request("notice.ended", { scriptId, id: words.join(" "), clicked, byUser })
    .catch(() => ({ dashboard: clicked }));
  if (url) await bringUp(url);
  else if (dashboard) await openDashboard("/scripts");
}

chrome.notifications.onClicked.addListener((name) => {
  if (isScriptNotice(name)) end(name, true, true);
});

chrome.notifications.onClosed.addListener(async (name, byUser) => {
  if (!isScriptNotice(name)) return;
  await showing;
  // One that was replaced is reported as closed too.
  if (!(name in (await chrome.notifications.getAll()))) end(name, false, Boolean(byUser));
});

host.serve({
  "notice.close": async ({ scriptId, id }) => {
    await showing;
    stopTimer(browserId(scriptId, id));
    await chrome.notifications.clear(browserId(scriptId, id));
  },
});
