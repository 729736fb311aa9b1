/** Where a script's call goes: to the host, or for a few, to a part of the shim. */

import * as host from "../host.js";
import { inTurn } from "./pacing.js";

/**
 * @typedef {{token: string, revision?: string, context: string, carriesBytes?: boolean,
 *   port?: chrome.runtime.Port}} Caller
 */

/** @type {Map<string, (params: any, caller: Caller) => unknown>} */
const inBrowser = new Map();

/**
 * Serve calls whose data is in the browser. One that acts must first ask the host.
 * @param {Record<string, (params: any, caller: Caller) => unknown>} methods
 */
export function serveScripts(methods) {
  for (const [method, handler] of Object.entries(methods)) inBrowser.set(method, handler);
}

/**
 * The only way from a script to the host. The host checks the token and the grants.
 * @param {Caller} caller
 * @param {string} method
 * @param {unknown} params
 */
export function askHost({ token, revision, context }, method, params) {
  const call = { token, revision, context, method, params };
  return inTurn(token, () => host.request("script.call", call));
}

/**
 * @param {Caller} caller
 * @param {string} method
 * @param {unknown} params
 */
export async function answerScript(caller, method, params) {
  const handler = inBrowser.get(method);
  return handler ? handler(params, caller) : askHost(caller, method, params);
}

serveScripts({ "page.isIncognito": (_, { port }) => port?.sender?.tab?.incognito ?? false });
