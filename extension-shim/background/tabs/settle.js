/** Knowing when a page has finished drawing: its requests have ended, and its text holds still. */

import { CodedError } from "../errors.js";
import { listen, runInTab, sleep } from "./in-tab.js";

const POLL_MS = 200;
// In a tab that nobody looks at, even the shortest timer may take a second.
const QUIET_MS = 1300;
// How long a page that asks for nothing gets to draw the element, or to stop changing it.
const DRAW_MS = 8000;
// An address that is asked for more often than this is being polled, which never ends.
const MOST_REPEATS = 3;
// Chromium's and Firefox's words for a request that a rule stopped.
export const BLOCKED = /BLOCKED_BY_CLIENT|NS_ERROR_ABORT|2147500036/;

/** @type {Map<number, Traffic>} */
const followed = new Map();

/** The requests of one tab that may bring more text. */
class Traffic {
  /** @type {Set<string>} */
  pending = new Set();
  /** @type {Map<string, number>} */
  repeats = new Map();
  startedAt = Date.now();
  lastEnd = Date.now();
  /** Why the tab shows no page. @type {CodedError | undefined} */
  refusal;
  ended = new AbortController();

  /** @param {number} tabId @param {(refusal: CodedError) => void} onRefusal */
  constructor(tabId, onRefusal) {
    const types = ["main_frame", "script", "xmlhttprequest"];
    const filter = { tabId, types, urls: ["http://*/*", "https://*/*"] };
    /** @param {unknown} event @param {(details: any) => void} listener @param {unknown[]} more */
    const hear = (event, listener, ...more) =>
      listen(this.ended.signal, event, listener, filter, ...more);
    const { webRequest } = chrome;
    hear(webRequest.onBeforeRequest, (request) => this.begin(request));
    hear(webRequest.onResponseStarted, (reply) => isStream(reply) && this.end(reply), [
      "responseHeaders",
    ]);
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

  /** @param {{requestId: string, url: string}} request */
  begin({ requestId, url }) {
    const repeats = (this.repeats.get(url) ?? 0) + 1;
    this.repeats.set(url, repeats);
    // An app that sends all its queries to one address does so at its start.
    const isPolling = repeats > MOST_REPEATS && Date.now() - this.startedAt > DRAW_MS;
    if (!isPolling) this.pending.add(requestId);
  }

  /** @param {{requestId: string}} request */
  end({ requestId }) {
    if (this.pending.delete(requestId)) this.lastEnd = Date.now();
  }

  get idleMs() {
    return this.pending.size ? 0 : Date.now() - this.lastEnd;
  }
}

/** @param {{responseHeaders?: {name: string, value?: string}[]}} reply */
function isStream({ responseHeaders = [] }) {
  return responseHeaders.some(({ value }) => value?.startsWith("text/event-stream"));
}

/** Call this before navigating. @param {number} tabId @param {(refusal: Error) => void} onRefusal */
export function followRequests(tabId, onRefusal) {
  stopFollowing(tabId);
  followed.set(tabId, new Traffic(tabId, onRefusal));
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
  const wanted = { selector, ignore, maxLength: 0, nextReference: null };
  /** @type {{digest?: number, since: number}} */
  let last = { since: start };
  for (;;) {
    const sight = await runInTab(tabId, "readShown", wanted).catch((error) => {
      if (error.code === "invalidParams") throw traffic?.refusal ?? error;
      // The element is not there yet, or the page is on its way to another.
    });
    if (traffic?.refusal) throw traffic.refusal;
    const now = Date.now();
    if (sight?.digest !== last.digest) last = { digest: sight?.digest, since: now };
    const idleMs = Math.min(traffic?.idleMs ?? Infinity, now - start);
    const isStill = sight && Math.min(idleMs, now - last.since) >= QUIET_MS;
    if (isStill || idleMs >= DRAW_MS || now - start >= timeout) return;
    await sleep(POLL_MS);
  }
}

chrome.tabs.onRemoved.addListener(stopFollowing);
