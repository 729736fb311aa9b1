/** Keeping the browser's registered user scripts the same as the host's list. */

import { asFailure, ignore } from "../errors.js";
import * as host from "../host.js";

const RUNTIME = [
  "bursts",
  "channel",
  "log",
  "errors",
  "listeners",
  "tools",
  "agent",
  "conversations",
  "values",
  "request",
  "gm-cookies",
  "gm-files",
  "gm-menu",
  "gm-notifications",
  "gm-tabs",
  "gm",
  "run",
  "page",
];
// The runtime compiles a script itself, to see its syntax errors. It does so only in a world
// that has messaging, so no script's code ever runs in the world that overflow scripts share.
export const WORLD_CSP = "script-src 'self' 'unsafe-eval'";

/** @type {Host.Injection[] | undefined} */
let wanted;
/**
 * What each registered script was made from, if this worker knows. Asking the browser each time
 * would copy all of their code.
 * @type {Map<string, Host.Injection | undefined> | undefined}
 */
let registered;
let queue = Promise.resolve();

/** Whether the user has allowed user scripts. Once switched off, the API stays but throws. */
export async function userScriptsAllowed() {
  try {
    await chrome.userScripts.getScripts({ ids: ["probe"] });
    return true;
  } catch {
    return false;
  }
}

/** @param {Host.Injection[]} injections */
export function registerScripts(injections) {
  wanted = injections;
  queue = queue.then(reconcile).catch(console.error);
  return queue;
}

/** User scripts have just been allowed, and the browser may have dropped ours meanwhile. */
export function registerAfresh() {
  registered = undefined;
  return wanted && registerScripts(wanted);
}

async function reconcile() {
  const injections = wanted;
  if (!injections || !(await userScriptsAllowed())) return;
  const ids = new Set(injections.map(({ script }) => script.id));
  registered ??= new Map((await chrome.userScripts.getScripts()).map(({ id }) => [id, undefined]));
  const sources = registered;
  for (const id of sources.keys()) {
    if (ids.has(id)) continue;
    sources.delete(id);
    // It fails if the browser had refused the script.
    await chrome.userScripts.unregister({ ids: [id] }).catch(ignore);
  }
  // Worlds persist, and only a hundred can be configured.
  for (const { worldId } of await chrome.userScripts.getWorldConfigurations()) {
    if (worldId && !ids.has(worldId)) await chrome.userScripts.resetWorldConfiguration(worldId);
  }
  // As text, because Chromium injects a file into only one of a page's worlds.
  const files = RUNTIME.map(async (name) => (await fetch(`/userscript/${name}.js`)).text());
  const runtime = (await Promise.all(files)).join("");
  for (const injection of injections) {
    const { id } = injection.script;
    if (sources.get(id) === injection) continue;
    sources.set(id, injection);
    await register(injection, runtime).catch((error) => {
      sources.set(id, undefined);
      const params = { message: `The browser refused the script: ${asFailure(error).message}` };
      const call = { token: injection.token, method: "script.report", params };
      host.request("script.call", call).catch(ignore);
    });
  }
}

/** @param {Host.Injection} injection @param {string} runtime */
async function register(injection, runtime) {
  const { id, sites, runAt, noframes } = injection.script;
  const code = `(() => {${runtime}catcronRunInPage(${JSON.stringify(injection)});})();`;
  await chrome.userScripts.configureWorld({ worldId: id, messaging: true, csp: WORLD_CSP });
  const [old] = await chrome.userScripts.getScripts({ ids: [id] });
  if (old?.js?.[0].code === code) return;
  if (old) await chrome.userScripts.unregister({ ids: [id] });
  await chrome.userScripts.register([
    { id, worldId: id, js: [{ code }], matches: sites.patterns, runAt, allFrames: !noframes },
  ]);
}
