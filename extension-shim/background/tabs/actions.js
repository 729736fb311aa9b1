/** Clicking, filling and scrolling in a tab, and following what comes of it. */

import { CodedError, ignore } from "../errors.js";
import * as host from "../host.js";
import { ABORTED, getPageTab, getTab, listen, onNavigation, runInTab, sleep } from "./in-tab.js";
import { adopt, isWorkTab } from "./work-tabs.js";

// A page has this long to begin a navigation in answer to an action.
const REACTION_MS = 300;
const LOAD_MS = 30_000;
const POLL_MS = 50;

/** @param {Host.ActInTab} wanted */
async function act(wanted) {
  const { tabId } = wanted;
  const before = await getTab(tabId);
  const unattended = await isWorkTab(tabId);
  if (unattended) await questionAskedIn(tabId);
  const ended = new AbortController();
  const seen = await watchEffects(before, unattended, ended.signal);
  try {
    const made = await runInTab(tabId, "actOn", wanted);
    await sleep(REACTION_MS);
    // The page answers only after it has told the browser of a navigation, however busy it is.
    const asked = unattended
      ? await questionAskedIn(tabId).catch(ignore)
      : await runInTab(tabId, "ping").then(ignore, ignore);
    if (asked !== undefined) {
      throw new CodedError("conflict", `the page asked “${asked.toWellFormed()}”, and was told no`);
    }
    const { url = "" } = seen.begun ? await loaded(tabId) : await getTab(tabId);
    const navigated = seen.committed || url !== before.url;
    const { failure: loadFailure, popup } = seen;
    return { ...made, navigated, url, inWorkTab: unattended, loadFailure, popup: await popup };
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
  /** @type {{begun: boolean, committed: boolean, failure?: string, popup?: Promise<Host.NewTab>}} */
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

/** From now on the page's dialogs are declined. @param {number} tabId */
async function questionAskedIn(tabId) {
  await getPageTab(tabId);
  const injection = { target: { tabId }, func: declineDialogs, injectImmediately: true };
  return (await chrome.scripting.executeScript({ ...injection, world: "MAIN" }))[0]?.result?.asked;
}

/**
 * It runs in the page's own world, so it is sent as text and stands alone.
 * Nobody is there to answer a dialog, which would stop the page.
 * @returns {{asked?: string}} The question that was declined since the last call.
 */
function declineDialogs() {
  const key = Symbol.for("catcron.asked");
  const asked = Reflect.get(window, key);
  Reflect.deleteProperty(window, key);
  for (const [name, answer] of Object.entries({ alert: undefined, confirm: false, prompt: null })) {
    // One that the page or the script has replaced stays.
    if (!`${Reflect.get(window, name)}`.includes("[native code]")) continue;
    Reflect.set(window, name, (question = "") => {
      if (name !== "alert") Reflect.set(window, key, `${question}`);
      return answer;
    });
  }
  return typeof asked === "string" ? { asked: asked.slice(0, 200) } : {};
}

host.serve({
  "tab.act": act,
  "tab.scroll": (wanted) => runInTab(wanted.tabId, "scrollElement", wanted),
});
