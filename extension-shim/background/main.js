/** The extension's background: it wires the browser's events to the parts that handle them. */

import "./gm/clipboard.js";
import "./gm/cookies.js";
import { acceptViewer, family, openDashboard, setState } from "./dashboard.js";
import { asFailure, CodedError } from "./errors.js";
import * as host from "./host.js";
import "./gm/http.js";
import "./gm/sockets.js";
import "./notices.js";
import { isOwnPage } from "./ports.js";
import { acceptScript } from "./scripts/pages.js";
import { registerAfresh, userScriptsAllowed } from "./scripts/registration.js";
import { acceptKeeper } from "./scripts/sandboxes.js";
import "./tabs/actions.js";
import "./tabs/execute.js";
import "./tabs/screenshots.js";
import "./scripts/links.js";
import "./scripts/feed.js";
import "./tabs/monitor.js";
import "./tabs/reading.js";
import "./watch-page.js";
import { closeLeftovers } from "./tabs/work-tabs.js";

// As in the host's protocol/status.py.
const PROTOCOL = 2;

let wasAllowed = false;

/** @param {chrome.runtime.Port} port */
function acceptPageScript(port) {
  acceptScript(port, false);
}

/** Look again at what the user may have mended: the host, and the switch for user scripts. */
async function recheck() {
  host.connect();
  // This event does not exist until user scripts are allowed. Adding a listener twice is harmless.
  chrome.runtime.onUserScriptConnect?.addListener(acceptPageScript);
  const allowed = await userScriptsAllowed();
  if (allowed && !wasAllowed) await registerAfresh();
  if (allowed !== wasAllowed) host.notify("browser.state", { userScriptsAllowed: allowed });
  wasAllowed = allowed;
  setState({ userScriptsAllowed: allowed });
}

async function attach() {
  try {
    const [{ version, protocol }] = await Promise.all([
      host.request("browser.attach", { browser: family, protocol: PROTOCOL }),
      host.request("changes.watch"),
    ]);
    if (protocol !== PROTOCOL) {
      // The host is from before hosts checked this themselves.
      const cause = `the host is only version ${version}`;
      host.hangUp(cause);
      throw new CodedError("mismatch", cause);
    }
    setState({ connected: true, hostVersion: version, error: undefined, mismatched: false });
    host.notify("browser.state", { userScriptsAllowed: await userScriptsAllowed() });
  } catch (error) {
    const { code, message } = asFailure(error);
    if (code === "disconnected") return;
    setState({ connected: false, error: message, mismatched: code === "mismatch" });
  }
}

host.connection.addEventListener("open", attach);
host.connection.addEventListener("close", (event) => {
  const error = /** @type {CustomEvent<string>} */ (event).detail;
  setState({ connected: false, error, mismatched: false });
});

chrome.runtime.onConnect.addListener((port) => {
  if (!isOwnPage(port)) port.disconnect();
  else if (port.name === "ui") acceptViewer(port, recheck);
  else if (port.name === "keeper") acceptKeeper(port);
  else acceptScript(port, true);
});

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  if (reason === "install" && !(await userScriptsAllowed())) openDashboard("/setup");
});

chrome.runtime.onStartup.addListener(recheck);
chrome.permissions.onAdded.addListener(recheck);
// Nothing is scheduled by this alarm. It revives a worker that died with no page to wake it.
chrome.alarms.onAlarm.addListener(recheck);
chrome.alarms.create("revive", { periodInMinutes: 0.5 });

closeLeftovers();
recheck();
