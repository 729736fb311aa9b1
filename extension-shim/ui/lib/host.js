// The page's line to the engine, through the background.

import { t } from "./i18n.js";
import { inWords } from "./reasons.js";

/**
 * @typedef {object} State
 * @property {boolean} connected
 * @property {string} [error]
 * @property {string} [hostVersion]
 * @property {boolean} [mismatched] The host is of another release, so the two do not connect.
 * @property {boolean} userScriptsAllowed
 * @property {"chromium" | "firefox"} family
 */

const RECONNECT_MS = 500;

export const extensionVersion = chrome.runtime.getManifest().version;

/**
 * Fires `changed` when something stored may have changed, `state` when `state` has, and `reply`
 * with each piece of an answer to `run.ask`.
 */
export const events = new EventTarget();

/** Unknown until the background first speaks. @type {State | undefined} */
export let state;

/** Its message is in the page's language. `fault` is that without the `field` that it names. */
export class HostError extends Error {
  /** @param {Failure} failure */
  constructor({ code, message, reason }) {
    super(inWords(reason ?? message));
    this.code = code;
    const { field, cause } = (reason?.code === "field" && reason.params) || {};
    this.field = field && String(field);
    this.fault = cause ? inWords(cause) : this.message;
  }
}

/** @type {Map<number, PromiseWithResolvers<any>>} */
const pending = new Map();
/** @type {chrome.runtime.Port | undefined} */
let port;
let lastId = 0;

/**
 * @template {keyof Host.Methods} M
 * @param {M} method
 * @param {Host.Methods[M]["params"]} params
 * @returns {Promise<Host.Methods[M]["result"]>}
 */
export function call(method, params = {}) {
  /** @type {PromiseWithResolvers<any>} */
  const answer = Promise.withResolvers();
  pending.set(++lastId, answer);
  connect().postMessage({ id: lastId, method, params });
  return answer.promise;
}

/** For `catch`, where what was asked for may have been deleted. @param {unknown} error */
export function unlessGone(error) {
  if (!(error instanceof HostError && error.code === "notFound")) throw error;
}

/** The fault to mend first, in words. With no error, the background is still connecting. */
export function setupFault() {
  if (!state) return;
  if (state.mismatched) return t("faultVersion");
  if (!state.connected) return state.error && t("faultHost");
  if (state.hostVersion !== extensionVersion) return t("faultVersion");
  if (!state.userScriptsAllowed) return t("faultUserScripts");
}

/** Have the background try the host and the user-scripts switch again. */
export function recheck() {
  connect().postMessage({ recheck: true });
}

export function announceChange() {
  events.dispatchEvent(new Event("changed"));
}

function connect() {
  if (!port) {
    port = chrome.runtime.connect({ name: "ui" });
    port.onMessage.addListener(receive);
    port.onDisconnect.addListener(dropped);
  }
  return port;
}

/** @param {any} message */
function receive(message) {
  if (message.event === "state") {
    state = message.state;
    events.dispatchEvent(new Event("state"));
  }
  if (message.event === "reply") {
    return void events.dispatchEvent(new CustomEvent("reply", { detail: message.piece }));
  }
  if (message.event) return announceChange();
  const answer = pending.get(message.id);
  pending.delete(message.id);
  if (message.error) answer?.reject(new HostError(message.error));
  else answer?.resolve(message.result);
}

/** The browser has stopped the background. Connecting starts it again. */
function dropped() {
  const message = chrome.runtime.lastError?.message ?? t("connectionLost");
  for (const answer of pending.values()) {
    answer.reject(new HostError({ code: "disconnected", message }));
  }
  pending.clear();
  port = undefined;
  setTimeout(connect, RECONNECT_MS);
}

connect();
