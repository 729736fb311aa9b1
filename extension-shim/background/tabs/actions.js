/** Clicking, filling and scrolling in a tab, and following what comes of it. */

import { CodedError, ignore } from "../errors.js";
import * as host from "../host.js";
import { answerDialogs, takeAnswered } from "./dialogs.js";
import { catchDownload } from "./downloads.js";
import {
  ABORTED,
  getPageTab,
  getTab,
  listen,
  onNavigation,
  runAsPage,
  runInTab,
  sleep,
} from "./in-tab.js";
import { calm } from "./settle.js";
import { adopt, isWorkTab } from "./work-tabs.js";

// A page has this long to begin a navigation in answer to an action.
const REACTION_MS = 300;
// A step then waits for whatever the page has begun.
const STEP_REACTION_MS = 15;
const STEP_REQUESTS_MS = 5000;
const LOAD_MS = 30_000;
const POLL_MS = 50;

/** @param {Host.ActInTab} wanted */
async function act(wanted) {
  const { tabId, action } = wanted;
  const isStep = !wanted.selector && !wanted.reference;
  const before = await getPageTab(tabId);
  const unattended = await isWorkTab(tabId);
  if (unattended) await runAsPage(wanted, answerDialogs, Boolean(action.confirm), isStep);
  if (action.kind === "download") await catchDownload(wanted);
  const ended = new AbortController();
  const seen = await watchEffects(before, unattended, ended.signal);
  try {
    const made = await runInTab(wanted, "actOn", wanted);
    await sleep(isStep ? STEP_REACTION_MS : REACTION_MS);
    if (isStep) await calm({ tabId, timeout: STEP_REQUESTS_MS });
    // The page answers only after it has told the browser of a navigation, however busy it is.
    const { asked, opens } =
      (await (unattended
        ? runAsPage(wanted, takeAnswered).catch(ignore)
        : runInTab(tabId, "ping").then(ignore, ignore))) ?? {};
    if (asked !== undefined) {
      throw new CodedError("conflict", `the page asked “${asked.toWellFormed()}”, and was told no`);
    }
    const { url = "" } = seen.begun ? await loaded(tabId) : await getTab(tabId);
    const navigated = seen.committed || url !== before.url;
    if (isStep && action.kind === "fill" && !navigated) {
      await runInTab(wanted, "checkEditor", action.value ?? "");
    }
    const { failure: loadFailure, popup } = seen;
    const effects = { ...made, navigated, url, inWorkTab: unattended, loadFailure };
    // A link's own listener may have sent something.
    const sending = seen.hasSent && { followedLink: false };
    return { ...effects, ...sending, ...(opens && { opens }), popup: await popup };
  } finally {
    ended.abort();
  }
}

/**
 * @param {chrome.tabs.Tab} tab
 * @param {boolean} unattended
 * @param {AbortSignal} signal
 */
async function watchEffects({ id: tabId = 0, windowId }, unattended, signal) {
  const [front] = await chrome.tabs.query({ windowId, active: true });
  /** @type {{begun: boolean, committed: boolean, hasSent?: boolean, failure?: string, popup?: Promise<Host.NewTab>}} */
  const seen = { begun: false, committed: false };

  /** A site that may open pop-ups gets them in front. @param {Host.NewTab} popup */
  async function sendBack(popup) {
    if (unattended) await adopt(popup.tabId);
    await chrome.tabs.update(front.id, { active: true }).catch(ignore);
    return popup;
  }

  listen(signal, chrome.webNavigation.onCreatedNavigationTarget, (created) => {
    if (created.sourceTabId !== tabId) return;
    seen.popup ??= sendBack({ tabId: created.tabId, url: created.url });
  });
  const onRequest = (/** @type {{method: string}} */ { method }) => {
    seen.hasSent ||= method !== "GET";
  };
  const requests = { tabId, urls: ["http://*/*", "https://*/*"] };
  if (unattended) listen(signal, chrome.webRequest.onBeforeRequest, onRequest, requests);
  onNavigation(signal, tabId, {
    onBeforeNavigate: () => (seen.begun = true),
    onCommitted: () => (seen.committed = true),
    onErrorOccurred({ url, error }) {
      if (!ABORTED.test(error)) seen.failure = `${url} did not load: ${error}`;
    },
  });
  return seen;
}

/** @param {number} tabId */
async function loaded(tabId) {
  for (const deadline = Date.now() + LOAD_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const tab = await getTab(tabId);
    if (tab.status === "complete") return tab;
  }
  throw new CodedError("timeout", `the action was made, but no page loaded in ${LOAD_MS} ms`);
}

host.serve({
  "tab.act": act,
  "tab.scroll": (wanted) => runInTab(wanted.tabId, "scrollElement", wanted),
});
