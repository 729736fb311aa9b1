/** Running a script's code in a tab, where it can reach no extension API and no token. */

import { CodedError, ignore } from "../errors.js";
import * as host from "../host.js";
import { userScriptsAllowed, WORLD_CSP } from "../scripts/registration.js";
import { getPageTab, withinTime } from "./in-tab.js";

const LIMIT_MS = 30_000;
const MAX_RESULT_CHARACTERS = 10_000_000;

/**
 * Code that gives the outcome of an expression as JSON.
 * @param {string} expression
 */
function reporting(expression) {
  return `(async () => {
    try { return JSON.stringify({ value: await ${expression} }); }
    catch (error) { return JSON.stringify({ error: String(error).slice(0, 4000) }); }
  })()`;
}

/** @param {string} code */
function asFunction(code) {
  return `(async function () {${code}\n})`;
}

/**
 * @param {number} tabId
 * @param {string} expression
 * @param {{world: "MAIN"} | {worldId: string}} place
 * @returns {Promise<{value?: unknown, error?: string} | undefined>} Nothing if it did not finish.
 */
async function evaluate(tabId, expression, place) {
  const js = /** @type {[{code: string}]} */ ([{ code: reporting(expression) }]);
  const injection = { target: { tabId }, js, injectImmediately: true, ...place };
  const result = (await chrome.userScripts.execute(injection).catch(ignore))?.[0]?.result;
  if (typeof result !== "string") return;
  if (result.length > MAX_RESULT_CHARACTERS) {
    throw new CodedError("limitExceeded", "the result may have 10 million characters as JSON");
  }
  return JSON.parse(result, (_, item) => (typeof item === "string" ? item.toWellFormed() : item));
}

/** @param {Host.ExecuteInTab} params */
async function run({ tabId, code, world, worldId }) {
  await getPageTab(tabId);
  if (!(await userScriptsAllowed())) throw new Error("user scripts are not allowed in the browser");
  if (!chrome.userScripts.execute) throw new Error("executeScript needs a newer browser");
  await chrome.userScripts.configureWorld({ worldId, messaging: false, csp: WORLD_CSP });
  // Through `eval`, which fails in the world that is shared once a page has too many.
  const compiled = `(0, eval)(${JSON.stringify(asFunction(code))})`;
  const outcome =
    world === "MAIN"
      ? // The page's policy may forbid `eval`, so a syntax error is looked for afterwards.
        await evaluate(tabId, `${asFunction(code)}()`, { world })
      : await evaluate(tabId, `${compiled}()`, { worldId });
  const { error } = outcome ?? (await evaluate(tabId, `void ${compiled}`, { worldId })) ?? {};
  if (error !== undefined) throw new Error(`the code threw ${error}`);
  if (!outcome) throw new Error("the page went away before the code had returned");
  return outcome.value;
}

host.serve({
  "tab.execute": (params) =>
    withinTime(run(params), LIMIT_MS, `the code did not return in ${LIMIT_MS} ms`),
});
