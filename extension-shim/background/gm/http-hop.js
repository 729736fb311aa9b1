/**
 * One HTTP request, with the headers that `fetch` forbids, and with a redirect left unfollowed.
 *
 * Each gets a random fragment, which no server sees. By that the browser's rules find this request
 * and no other, and we find its redirect and its cookies among the browser's events.
 */

import { CodedError, ignore } from "../errors.js";

const FORBIDDEN =
  /^(accept-(charset|encoding)|access-control-request-.*|cookie2?|date|dnt|origin|referer|sec-.*|set-cookie|user-agent|via|x-(http-)?method(-override)?)$/;
// Above any tab's id, which is the id of a work tab's rule.
const FIRST_RULE = 2_146_000_000;
const RULE_IDS = 1_000_000;
const REDIRECT_EVENT_MS = 5000;
const COOKIE_EVENT_MS = 1000;
const MARK = "catcron-request-";

/**
 * @typedef {object} Hop
 * @property {URL} url
 * @property {string} method
 * @property {Map<string, string>} headers By their lower-case names.
 * @property {Uint8Array<ArrayBuffer> | null} body
 * @property {string} [cookie] To send besides the browser's, and in place of any of the same name.
 * @property {boolean} [showsCookies] The answer may have its `Set-Cookie` headers.
 * @property {boolean} anonymous
 * @property {boolean} [nocache]
 * @property {AbortSignal} signal
 *
 * @typedef {object} Answer
 * @property {string} url
 * @property {number} status
 * @property {string} statusText
 * @property {Array<[string, string]>} headers
 * @property {ReadableStream<Uint8Array<ArrayBuffer>> | null} body
 * @property {string} [location] Where it redirects to.
 *
 * @typedef {{url: string, statusCode: number, statusLine: string, redirectUrl?: string,
 *   responseHeaders?: chrome.webRequest.HttpHeader[]}} Seen
 */

const { declarativeNetRequest: rules, webRequest } = chrome;
/** @type {Map<string, (seen: Seen) => void>} By fragment. */
const watchers = new Map();
let ruleCount = 0;

// A worker that was stopped in mid-request has left its rule behind.
const swept = rules.getSessionRules().then((all) => {
  const removeRuleIds = all.map(({ id }) => id).filter((id) => id >= FIRST_RULE);
  // Sites refuse a request whose `Origin` is an extension.
  const addRules = [ruleFor(FIRST_RULE, `#${MARK}`, [{ header: "origin", operation: "remove" }])];
  return rules.updateSessionRules({ removeRuleIds, addRules });
});

/**
 * @param {Hop} hop
 * @returns {Promise<Answer>}
 */
export async function fetchOnce(hop) {
  const { method, body, signal } = hop;
  const [url, fragment] = [hop.url.href.split("#")[0], MARK + crypto.randomUUID()];
  const [forced] = await Promise.all([forcedHeaders(hop), swept]);
  /** @type {PromiseWithResolvers<Seen>} */
  const event = Promise.withResolvers();
  const ruleId = forced.length ? await addRule(fragment, forced) : undefined;
  watchers.set(fragment, event.resolve);
  try {
    // An answer to one script's own login must not reach another through the cache.
    const isPersonal = hop.anonymous || forced.length > 0 || hop.headers.has("authorization");
    const response = await fetch(`${url}#${fragment}`, {
      ...{ method, body, signal },
      headers: [...hop.headers].filter(([name]) => !FORBIDDEN.test(name)),
      credentials: hop.anonymous ? "omit" : "include",
      cache: hop.nocache || isPersonal ? "no-store" : "default",
      redirect: "manual",
    });
    const { status, statusText, headers, type } = response;
    if (type !== "opaqueredirect") {
      const late = () => new Promise((resolve) => setTimeout(resolve, COOKIE_EVENT_MS));
      const seen = hop.showsCookies && (await Promise.race([event.promise, late()]));
      const cookies = seen ? headersOf(seen).filter(isCookie) : [];
      return { url, status, statusText, headers: [...headers, ...cookies], body: response.body };
    }
    setTimeout(event.reject, REDIRECT_EVENT_MS, new Error("its redirect could not be read"));
    return asAnswer(url, await event.promise, hop.showsCookies);
  } finally {
    watchers.delete(fragment);
    if (ruleId) rules.updateSessionRules({ removeRuleIds: [ruleId] }).catch(ignore);
  }
}

/**
 * @param {ReadableStream<Uint8Array<ArrayBuffer>> | null} stream
 * @param {number} maxBytes
 */
export async function readUpTo(stream, maxBytes) {
  const pieces = [];
  let size = 0;
  for await (const piece of stream ?? []) {
    size += piece.length;
    if (size > maxBytes) {
      throw new CodedError("limitExceeded", `the response is over ${maxBytes / 2 ** 20} MiB`);
    }
    pieces.push(piece);
  }
  return { pieces, size };
}

/**
 * @param {Hop} hop
 * @returns {Promise<chrome.declarativeNetRequest.ModifyHeaderInfo[]>}
 */
async function forcedHeaders({ url, headers, cookie, anonymous }) {
  const forced = new Map([...headers].filter(([name]) => FORBIDDEN.test(name)));
  const own = [forced.get("cookie"), cookie].flatMap((it) => it?.match(/[^;\s][^;]*/g) ?? []);
  forced.delete("cookie");
  if (own.length) {
    const names = new Set(own.map((pair) => pair.split("=")[0].trim()));
    const stored = anonymous ? [] : await chrome.cookies.getAll({ url: url.href });
    const kept = stored.filter(({ name }) => !names.has(name));
    forced.set("cookie", [...own, ...kept.map((it) => `${it.name}=${it.value}`)].join("; "));
  }
  return [...forced].map(([header, value]) =>
    value ? { header, value, operation: "set" } : { header, operation: "remove" },
  );
}

/**
 * @param {string} fragment
 * @param {chrome.declarativeNetRequest.ModifyHeaderInfo[]} requestHeaders
 */
async function addRule(fragment, requestHeaders) {
  const id = FIRST_RULE + 1 + (ruleCount++ % RULE_IDS);
  const rule = { ...ruleFor(id, `#${fragment}|`, requestHeaders), priority: 2 };
  await rules.updateSessionRules({ addRules: [rule] });
  return id;
}

/**
 * @param {number} id @param {string} urlFilter
 * @param {chrome.declarativeNetRequest.ModifyHeaderInfo[]} requestHeaders
 * @returns {chrome.declarativeNetRequest.Rule}
 */
function ruleFor(id, urlFilter, requestHeaders) {
  const condition = { urlFilter, tabIds: [chrome.tabs.TAB_ID_NONE] };
  return { id, condition, action: { type: "modifyHeaders", requestHeaders } };
}

/** Firefox joins the cookies into one header. @param {Seen} seen @returns {Array<[string, string]>} */
function headersOf({ responseHeaders = [] }) {
  return responseHeaders.flatMap(({ name, value = "" }) =>
    value.split("\n").map((line) => /** @type {[string, string]} */ ([name.toLowerCase(), line])),
  );
}

/** @param {[string, string]} header */
function isCookie([name]) {
  return name === "set-cookie";
}

/**
 * @param {string} url
 * @param {Seen} seen
 * @param {boolean} [showsCookies]
 * @returns {Answer}
 */
function asAnswer(url, seen, showsCookies) {
  const [{ statusCode, statusLine, redirectUrl }, all] = [seen, headersOf(seen)];
  return {
    url,
    status: statusCode,
    statusText: statusLine.split(" ").slice(2).join(" "),
    headers: all.filter((header) => showsCookies || !isCookie(header)),
    body: null,
    location: redirectUrl ?? all.find(([name]) => name === "location")?.[1],
  };
}

/** @param {Seen} seen */
function noteAnswer(seen) {
  watchers.get(seen.url.split("#")[1])?.(seen);
  return undefined;
}

/** @type {chrome.webRequest.RequestFilter} */
const outsideTabs = {
  urls: ["http://*/*", "https://*/*"],
  types: ["xmlhttprequest"],
  tabId: chrome.tabs.TAB_ID_NONE,
};
/** @type {any[]} Chromium leaves the cookies out unless asked, and Firefox has no such option. */
const wanted = chrome.offscreen ? ["responseHeaders", "extraHeaders"] : ["responseHeaders"];
webRequest.onBeforeRedirect.addListener(noteAnswer, outsideTabs, wanted);
webRequest.onResponseStarted.addListener(noteAnswer, outsideTabs, wanted);
// Firefox has neither event for a redirect that is not followed.
if (!chrome.offscreen) {
  webRequest.onHeadersReceived.addListener(
    (seen) => void (seen.statusCode >= 300 && seen.statusCode < 400 && noteAnswer(seen)),
    outsideTabs,
    wanted,
  );
}
