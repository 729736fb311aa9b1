/** JSON-RPC with the native host, over a connection that is made again whenever it ends. */

import { asFailure, CodedError } from "./errors.js";

const HOST_NAME = "catcron.host";
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 15_000;

/** @type {Map<string, (params: any) => unknown>} */
const handlers = new Map();
/** @type {Map<number, PromiseWithResolvers<any>>} */
const awaited = new Map();
/** @type {chrome.runtime.Port | undefined} */
let port;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let retryTimer;
let retryMs = FIRST_RETRY_MS;
let lastId = 0;
/** Why the last host ended before it had done anything. @type {CodedError | undefined} */
let failedStart;

/** Fires `open` on each new connection, before anything else is sent, and `close` at its end. */
export const connection = new EventTarget();

/**
 * @template {keyof Host.Requests} M
 * @typedef {Host.Requests[M]["result"] extends null ? unknown : Host.Requests[M]["result"]} Answer
 */

/**
 * Say how to answer what the host may ask.
 * @param {{[M in keyof Host.Requests]?:
 *   (params: Host.Requests[M]["params"]) => Answer<M> | Promise<Answer<M>>}} methods
 */
export function serve(methods) {
  for (const [method, handler] of Object.entries(methods)) handlers.set(method, handler);
}

/**
 * @template {keyof Host.Methods} M
 * @param {M} method
 * @param {Host.Methods[M]["params"]} [params]
 * @returns {Promise<Host.Methods[M]["result"]>}
 */
export function request(method, params = {}) {
  const line = connectIfWorking();
  if (!line) return Promise.reject(failedStart);
  const id = ++lastId;
  /** @type {PromiseWithResolvers<any>} */
  const reply = Promise.withResolvers();
  try {
    line.postMessage({ jsonrpc: "2.0", id, method, params });
    awaited.set(id, reply);
  } catch (error) {
    reply.reject(error);
  }
  return reply.promise;
}

/**
 * Tell the present connection something. A later one would have no use for it.
 * @template {keyof Host.Methods} M
 * @param {M} method
 * @param {Host.Methods[M]["params"]} params
 */
export function notify(method, params) {
  port?.postMessage({ jsonrpc: "2.0", method, params });
}

/** A host that fails at its start is tried again only by the timer, or when the user looks. */
export function connectIfWorking() {
  return port ?? (failedStart ? undefined : connect());
}

export function connect() {
  if (port) return port;
  clearTimeout(retryTimer);
  const line = chrome.runtime.connectNative(HOST_NAME);
  port = line;
  let chunks = "";
  let hasWorked = false;
  line.onMessage.addListener((message) => {
    if (!message.error) {
      hasWorked = true;
      retryMs = FIRST_RETRY_MS;
    }
    if (message.method !== "chunk") return receive(line, message);
    chunks += message.params.data;
    if (!message.params.last) return;
    const whole = JSON.parse(chunks);
    chunks = "";
    receive(line, whole);
  });
  line.onDisconnect.addListener(() => {
    // Firefox puts the cause on the port.
    const cause = Reflect.get(line, "error") ?? chrome.runtime.lastError;
    disconnected(cause?.message ?? "The native host has exited.", hasWorked);
  });
  connection.dispatchEvent(new Event("open"));
  return line;
}

/** Give up on this host. Another is tried later. @param {string} cause */
export function hangUp(cause) {
  port?.disconnect();
  retryMs = LONGEST_RETRY_MS;
  disconnected(cause, false);
}

/** @param {string} cause @param {boolean} hasWorked */
function disconnected(cause, hasWorked) {
  port = undefined;
  const error = new CodedError("disconnected", `catcron's host is not connected: ${cause}`);
  failedStart = hasWorked ? undefined : error;
  for (const reply of awaited.values()) reply.reject(error);
  awaited.clear();
  connection.dispatchEvent(new CustomEvent("close", { detail: cause }));
  retryTimer = setTimeout(connect, retryMs);
  retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
}

/**
 * @param {chrome.runtime.Port} line
 * @param {any} message
 */
function receive(line, { id, method, params, result, error }) {
  if (method) return void answer(line, id, method, params);
  if (error) awaited.get(id)?.reject(new CodedError(error.data.code, error.message, error.data));
  else awaited.get(id)?.resolve(result);
  awaited.delete(id);
}

/**
 * @param {chrome.runtime.Port} line
 * @param {number | undefined} id
 * @param {string} method
 * @param {unknown} params
 */
async function answer(line, id, method, params) {
  let body;
  try {
    const handler = handlers.get(method);
    if (!handler) throw new CodedError("methodNotFound", `the extension has no method ${method}`);
    body = { result: (await handler(params)) ?? null };
  } catch (error) {
    const { code, message } = asFailure(error);
    const details = error instanceof CodedError ? error.details : undefined;
    body = { error: { code: -32000, message, data: { ...details, code } } };
  }
  if (id !== undefined && line === port) line.postMessage({ jsonrpc: "2.0", id, ...body });
}
