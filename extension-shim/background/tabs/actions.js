/** Clicking, filling and scrolling in a tab, and following what comes of it. */

import { actOnElement, declineDialogs, scrollElement } from "../../page/acting.js";
import { CodedError, ignore } from "../errors.js";
import * as host from "../host.js";
import { ABORTED, getTab, runInTab, sleep, watch } from "./in-tab.js";
import { adopt, isWorkTab } from "./work-tabs.js";

// A page has this long to begin a navigation in answer to an action.
const REACTION_MS = 300;
const LOAD_MS = 30_000;
const POLL_MS = 50;

/** @param {Host.Requests["tab.act"]["params"]} params */
async function act({ tabId, selector, value, isReference }) {
  const before = await getTab(tabId);
  const unattended = await isWorkTab(tabId);
  if (unattended) await runInTab(tabId, declineDialogs, [], "MAIN");
  const effects = await watchEffects(before, unattended);
  try {
    const made = await runInTab(tabId, actOnElement, [selector, value, isReference]);
    await sleep(REACTION_MS);
    // The page answers only after it has told the browser of a navigation, however busy it is.
    const answer = unattended
      ? runInTab(tabId, declineDialogs, [], "MAIN")
      : runInTab(tabId, () => ({}), []);
    const asked = (await answer.catch(ignore))?.asked;
    if (asked !== undefined) {
      throw new CodedError("conflict", `the page asked “${asked.toWellFormed()}”, and was told no`);
    }
    const { url = "" } = effects.seen.begun ? await loaded(tabId) : await getTab(tabId);
    const { committed, failure, popup } = effects.seen;
    const navigated = committed || url !== before.url;
    return {
      ...made,
      navigated,
      url,
      inWorkTab: unattended,
      loadFailure: failure,
      popup: await popup,
    };
  } finally {
    effects.stop();
  }
}

/**
 * @param {chrome.tabs.Tab} tab
 * @param {boolean} unattended
 */
async function watchEffects({ id: tabId = 0, windowId }, unattended) {
  const [front] = await chrome.tabs.query({ windowId, active: true });
  /** @type {{begun: boolean, committed: boolean, failure?: string, popup?: Promise<Host.NewTab>}} */
  const seen = { begun: false, committed: false };
  const { webNavigation } = chrome;

  /** A site that may open pop-ups gets them in front. @param {Host.NewTab} popup */
  async function sendBack(popup) {
    if (unattended) await adopt(popup.tabId);
    await chrome.tabs.update(front.id, { active: true }).catch(ignore);
    return popup;
  }

  /** @param {{sourceTabId: number, tabId: number, url: string}} created */
  function onPopup({ sourceTabId, tabId: popupId, url }) {
    if (sourceTabId === tabId) seen.popup ??= sendBack({ tabId: popupId, url });
  }

  webNavigation.onCreatedNavigationTarget.addListener(onPopup);
  const stops = [
    () => webNavigation.onCreatedNavigationTarget.removeListener(onPopup),
    watch(webNavigation.onBeforeNavigate, tabId, () => Object.assign(seen, { begun: true })),
    watch(webNavigation.onCommitted, tabId, () => Object.assign(seen, { committed: true })),
    watch(webNavigation.onErrorOccurred, tabId, ({ url, error }) => {
      if (!ABORTED.test(error)) seen.failure = `${url} did not load: ${error}`;
    }),
  ];
  return {
    seen,
    stop() {
      for (const stop of stops) stop();
    },
  };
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
  "tab.scroll": ({ tabId, direction, selector }) =>
    runInTab(tabId, scrollElement, [direction, selector]),
});
