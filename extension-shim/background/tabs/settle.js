/** Knowing when a page has finished drawing: its requests have ended, and its text holds still. */

import { CodedError } from "../errors.js";
import { drawFrames, isDrawn } from "./drawing.js";
import { ABORTED, getTab, listen, runInTab, sleep } from "./in-tab.js";

const POLL_MS = 200;
const CALM_POLL_MS = 20;
// A page's short timers may never end.
const TIMERS_MS = 1200;
// In a tab that nobody looks at, even the shortest timer may take a second.
const QUIET_MS = 1300;
// How long a page that asks for nothing gets to draw the element, or to stop changing it.
const DRAW_MS = 8000;
// An address that is asked for more often than this is being polled, which never ends.
const MOST_REPEATS = 3;
const MOST_FAILURES = 50;
// Chromium's and Firefox's words for a request that a rule stopped.
export const BLOCKED = /BLOCKED_BY_CLIENT|NS_ERROR_ABORT|2147500036/;

/** @type {Map<number, Traffic>} */
const followed = new Map();

/** The requests of one tab that may bring more text. */
class Traffic {
  /** When each began. @type {Map<string, number>} */
  pending = new Map();
  /** @type {Map<string, number>} */
  repeats = new Map();
  startedAt = Date.now();
  lastEnd = Date.now();
  /** Why the tab shows no page. @type {CodedError | undefined} */
  refusal;
  /** Each address for data whose last answer was bad. @type {Map<string, Host.FailedRequest>} */
  failures = new Map();
  isPersonal = false;
  /** @type {string | undefined} */
  fileUrl;
  ended = new AbortController();

  /** @param {number} tabId @param {(refusal: CodedError) => void} onRefusal @param {() => void} onFile */
  constructor(tabId, onRefusal, onFile) {
    this.isJob = isDrawn(tabId);
    const types = ["main_frame", "script", "xmlhttprequest", ...(this.isJob ? ["sub_frame"] : [])];
    const filter = { tabId, types, urls: ["http://*/*", "https://*/*"] };
    /** @param {unknown} event @param {(details: any) => void} listener @param {unknown[]} more */
    const hear = (event, listener, ...more) =>
      listen(this.ended.signal, event, listener, filter, ...more);
    const { webRequest } = chrome;
    hear(webRequest.onBeforeRequest, (request) => this.begin(request));
    // Chromium shows cookies only with this, and Firefox does not know it.
    const sent = ["requestHeaders", ...(chrome.offscreen ? ["extraHeaders"] : [])];
    hear(webRequest.onSendHeaders, (request) => this.noteLogin(request), sent);
    const onResponse = (/** @type {any} */ reply) => {
      const type = headerOf(reply, "content-type");
      if (type.startsWith("text/event-stream")) this.end(reply);
      if (reply.type !== "main_frame") return;
      this.fileUrl = isFileType(type) && reply.statusCode < 300 ? reply.url : undefined;
      if (this.fileUrl) onFile();
    };
    hear(webRequest.onResponseStarted, onResponse, ["responseHeaders"]);
    hear(webRequest.onCompleted, (request) => this.end(request));
    hear(webRequest.onErrorOccurred, (request) => {
      this.end(request);
      if (request.type !== "main_frame" || !BLOCKED.test(request.error)) return;
      const { hostname } = new URL(request.url);
      const message = `the page leads to ${hostname}, where this task may not go`;
      this.refusal = new CodedError("forbidden", message);
      onRefusal(this.refusal);
    });
  }

  /** @param {{requestId: string, url: string, method?: string, type?: string}} request */
  begin({ requestId, url, method = "GET", type }) {
    const repeats = (this.repeats.get(url) ?? 0) + 1;
    this.repeats.set(url, repeats);
    // An app that sends all its queries to one address does so at its start.
    const isPolling = repeats > MOST_REPEATS && Date.now() - this.startedAt > DRAW_MS;
    // A job's own form may well go to the same address each time.
    const isOfJob = this.isJob && (method !== "GET" || type === "main_frame");
    if (!isPolling || isOfJob) this.pending.set(requestId, Date.now());
  }

  /** @param {{requestId: string, url: string, type: string, method?: string, statusCode?: number, error?: string}} request */
  end({ requestId, url, type, method = "GET", statusCode = 0, error = "" }) {
    if (this.pending.delete(requestId)) this.lastEnd = Date.now();
    if (type !== "xmlhttprequest" || ABORTED.test(error) || BLOCKED.test(error)) return;
    // What a job sends is refused by any error, and no later answer makes up for that.
    const isSent = this.isJob && method !== "GET";
    const isRefusal = isSent ? statusCode >= 400 : [401, 403, 429].includes(statusCode);
    const key = isSent ? requestId : url;
    if (statusCode && statusCode < 500 && !isRefusal) this.failures.delete(key);
    else if (this.failures.size < MOST_FAILURES)
      this.failures.set(key, { url, status: statusCode });
  }

  /** @param {{type: string, requestHeaders?: {name: string}[]}} request */
  noteLogin({ type, requestHeaders = [] }) {
    const hasLogin = requestHeaders.some(({ name }) => /^(cookie|authorization)$/i.test(name));
    this.isPersonal ||= hasLogin && type !== "script";
  }

  /** @returns {Host.Load} */
  get load() {
    const failures = [...this.failures.values()];
    return { failures, isPersonal: this.isPersonal, fileUrl: this.fileUrl };
  }

  get idleMs() {
    return this.pending.size ? 0 : Date.now() - this.lastEnd;
  }
}

/** In lower case. @param {{responseHeaders?: {name: string, value?: string}[]}} reply @param {string} wanted */
export function headerOf({ responseHeaders = [] }, wanted) {
  const header = responseHeaders.find(({ name }) => name.toLowerCase() === wanted);
  return header?.value?.toLowerCase() ?? "";
}

/** @param {string} contentType */
export function isFileType(contentType) {
  return Boolean(contentType) && !/html/i.test(contentType);
}

/**
 * Call this before navigating.
 * @param {number} tabId @param {(refusal: Error) => void} onRefusal @param {() => void} onFile
 */
export function followRequests(tabId, onRefusal, onFile) {
  stopFollowing(tabId);
  followed.set(tabId, new Traffic(tabId, onRefusal, onFile));
}

/** @param {number} tabId */
function stopFollowing(tabId) {
  followed.get(tabId)?.ended.abort();
  followed.delete(tabId);
}

/** @param {Host.SettleTab} params */
export async function settle({ tabId, selector, timeout, ignore }) {
  const start = Date.now();
  const traffic = followed.get(tabId);
  /** @type {{digest?: number, since: number}} */
  let last = { since: start };
  for (;;) {
    if (traffic?.fileUrl && !traffic.isJob) return traffic.load;
    await drawFrames(tabId);
    const sight = await runInTab(tabId, "digestShown", selector, ignore).catch((error) => {
      if (error.code === "invalidParams") throw traffic?.refusal ?? error;
      // The element is not there yet, or the page is on its way to another.
    });
    if (traffic?.refusal) throw traffic.refusal;
    const now = Date.now();
    if (sight?.digest !== last.digest) last = { digest: sight?.digest, since: now };
    const idleMs = Math.min(traffic?.idleMs ?? Infinity, now - start);
    const isStill = last.digest !== undefined && Math.min(idleMs, now - last.since) >= QUIET_MS;
    if (isStill || idleMs >= DRAW_MS || now - start >= timeout) return traffic?.load ?? {};
    await sleep(POLL_MS);
  }
}

/** @param {Host.CalmTab} params */
export async function calm({ tabId, timeout }) {
  const start = Date.now();
  const traffic = followed.get(tabId);
  for (let busyAt = start; ; await sleep(CALM_POLL_MS)) {
    const [hasTimers, { status }] = await Promise.all([drawFrames(tabId), getTab(tabId)]);
    if (traffic?.refusal) throw traffic.refusal;
    const now = Date.now();
    const isAsking = [...(traffic?.pending.values() ?? [])].some((began) => now - began < timeout);
    const isLoading = status === "loading" && now - (traffic?.lastEnd ?? start) < timeout;
    // The page has yet to take in an answer that has just come.
    if (isAsking || isLoading || now - (traffic?.lastEnd ?? 0) < 2 * CALM_POLL_MS) busyAt = now;
    else if (!hasTimers || now - busyAt >= TIMERS_MS) break;
    if (now - start >= timeout) break;
  }
  return traffic?.load ?? {};
}

/** The address of a file that the tab was sent to, only once. @param {number} tabId */
export function takeFileUrl(tabId) {
  const traffic = followed.get(tabId);
  const url = traffic?.fileUrl;
  if (traffic) traffic.fileUrl = undefined;
  return url;
}

chrome.tabs.onRemoved.addListener(stopFollowing);
