/** The extension's own pages, which call as the user, and the toolbar badge. */

import { ignore } from "./errors.js";
import * as host from "./host.js";
import { post, reply } from "./ports.js";
import { askHost, serveScripts } from "./scripts/calls.js";
import { bringUp } from "./tabs/user-tabs.js";

// The badge's question looks at every task, so a busy engine is not asked at each change.
const BADGE_DELAY_MS = 2000;
const [RED, BLUE, AMBER] = ["#c62828", "#2563b8", "#8a5a00"];

/** @type {Set<chrome.runtime.Port>} */
const viewers = new Set();
/** @type {Partial<import("../ui/lib/host.js").State>} */
const state = {};
let badgeIsDue = false;

export const family = chrome.offscreen ? "chromium" : "firefox";

/** @param {string} route */
export function openDashboard(route) {
  return bringUp(chrome.runtime.getURL(`ui/dashboard.html#${route}`));
}

/** @param {typeof state} changes */
export function setState(changes) {
  Object.assign(state, changes);
  // Until both are known, a page would show a fault that may not be there.
  if (state.connected === undefined || state.userScriptsAllowed === undefined) return;
  for (const viewer of viewers) post(viewer, { event: "state", state: { ...state, family } });
  refreshBadge();
}

/**
 * @param {chrome.runtime.Port} port
 * @param {() => void} recheck
 */
export function acceptViewer(port, recheck) {
  viewers.add(port);
  port.onDisconnect.addListener(() => {
    ignore(chrome.runtime.lastError);
    viewers.delete(port);
  });
  port.onMessage.addListener((message) => {
    if (message.recheck) recheck();
    else reply(port, message.id, host.request(message.method, message.params));
  });
  recheck();
}

function refreshBadge() {
  if (badgeIsDue) return;
  badgeIsDue = true;
  setTimeout(async () => {
    badgeIsDue = false;
    const isSetUp = state.connected && state.userScriptsAllowed;
    const summary = isSetUp && (await host.request("task.summary").catch(ignore));
    const fault = state.mismatched ? chrome.i18n.getMessage("faultVersion") : "";
    const { text, color, title } = summary
      ? badgeOf(summary)
      : { text: "!", color: RED, title: fault };
    await chrome.action.setTitle({ title });
    await chrome.action.setBadgeBackgroundColor({ color });
    await chrome.action.setBadgeText({ text });
  }, BADGE_DELAY_MS);
}

/** Failures are red and unread results blue. With both, the failures come first. @param {Host.Summary} summary */
function badgeOf({ failing: { total: failing }, unread, waiting }) {
  const title =
    failing || unread ? chrome.i18n.getMessage("badge", [failing, unread].map(String)) : "";
  // A badge has room for four characters.
  const [both, count] = [`${failing}·${unread}`, failing || unread || waiting.total];
  const text =
    failing && unread && both.length <= 4 ? both : count > 999 ? "999+" : `${count || ""}`;
  return { text, title, color: failing ? RED : unread ? BLUE : AMBER };
}

serveScripts({
  async "config.open"(_, caller) {
    await openDashboard(`/script/${await askHost(caller, "gm.approveConfig", {})}/config`);
  },
});

host.serve({
  "run.reply": (piece) => {
    const message = { event: "reply", piece };
    for (const viewer of viewers) post(viewer, message);
  },
  changed() {
    for (const viewer of viewers) post(viewer, { event: "changed" });
    refreshBadge();
  },
});
