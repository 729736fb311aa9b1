/**
 * One HTTP request, with the headers that `fetch` forbids, and with a redirect left unfollowed.
 *
 * Each gets a random fragment, which no server sees. By that the browser's rules find this request
 * and no other, and we find its redirect among the browser's events.
 */

import { ignore } from "../errors.js";

const FORBIDDEN =
  /^(accept-(charset|encoding)|access-control-request-.*|cookie2?|date|dnt|origin|referer|sec-.*|set-cookie|user-agent|via|x-(http-)?method(-override)?)$/;
// Above any tab's id, which is the id of a work tab's rule.
const FIRST_RULE = 2_146_000_000;
const RULE_IDS = 1_000_000;
const REDIRECT_EVENT_MS = 5000;

/**
 * @typedef {object} Hop
 * @property {URL} url
 * @property {string} method
 * @property {Map<string, string>} headers By their lower-case names.
 * @property {Uint8Array<ArrayBuffer> | null} body
 * @property {string} [cookie] To send besides the browser's.
 * @property {boolean} anonymous
 * @property {boolean} [nocache]
 * @property {AbortSignal} signal
 *
 * @typedef {object} Answer
 * @property {string} url
 * @property {number} status
 * @property {string} statusText
 * @property {Array<[string, string]>} headers
 * @property {ReadableStream<Uint8Array> | null} body
 * @property {string} [location] Where it redirects to.
 *
 * @typedef {{url: string, statusCode: number, statusLine: string, redirectUrl?: string,
 *   responseHeaders?: chrome.webRequest.HttpHeader[]}} Seen
 */

const { declarativeNetRequest: rules, webRequest } = chrome;
/** @type {Map<string, (seen: Seen) => void>} By fragment. */
const redirectWatchers = new Map();
let ruleCount = 0;

// A worker that was stopped in mid-request has left its rule behind.
const swept = rules.getSessionRules().then((all) => {
  const removeRuleIds = all.map(({ id }) => id).filter((id) => id >= FIRST_RULE);
  return rules.updateSessionRules({ removeRuleIds });
});

/**
 * @param {Hop} hop
 * @returns {Promise<Answer>}
 */
export async function fetchOnce(hop) {
  const { method, body, signal } = hop;
  const [url, fragment] = [hop.url.href.split("#")[0], crypto.randomUUID()];
  const forced = forcedHeaders(hop);
  /** @type {PromiseWithResolvers<Seen>} */
  const redirect = Promise.withResolvers();
  const ruleId = forced.length ? await addRule(fragment, forced) : undefined;
  redirectWatchers.set(fragment, redirect.resolve);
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
      return { url, status, statusText, headers: [...headers], body: response.body };
    }
    setTimeout(redirect.reject, REDIRECT_EVENT_MS, new Error("its redirect could not be read"));
    return asAnswer(url, await redirect.promise);
  } finally {
    redirectWatchers.delete(fragment);
    if (ruleId) rules.updateSessionRules({ removeRuleIds: [ruleId] }).catch(ignore);
  }
}

/**
 * @param {Hop} hop
 * @returns {chrome.declarativeNetRequest.ModifyHeaderInfo[]}
 */
function forcedHeaders({ headers, cookie, anonymous }) {
  const forced = new Map([...headers].filter(([name]) => FORBIDDEN.test(name)));
  const addsCookie = Boolean(cookie) && !anonymous && !forced.has("cookie");
  if (cookie) forced.set("cookie", [forced.get("cookie"), cookie].filter(Boolean).join("; "));
  return [...forced].map(([header, value]) => {
    if (!value) return { header, operation: "remove" };
    return { header, value, operation: header === "cookie" && addsCookie ? "append" : "set" };
  });
}

/**
 * @param {string} fragment
 * @param {chrome.declarativeNetRequest.ModifyHeaderInfo[]} requestHeaders
 */
async function addRule(fragment, requestHeaders) {
  await swept;
  const id = FIRST_RULE + (ruleCount++ % RULE_IDS);
  const condition = { urlFilter: `#${fragment}|`, tabIds: [chrome.tabs.TAB_ID_NONE] };
  await rules.updateSessionRules({
    addRules: [{ id, condition, action: { type: "modifyHeaders", requestHeaders } }],
  });
  return id;
}

/**
 * @param {string} url
 * @param {Seen} seen
 * @returns {Answer}
 */
function asAnswer(url, { statusCode, statusLine, responseHeaders = [], redirectUrl }) {
  /** @type {Array<[string, string]>} */
  const all = responseHeaders.map(({ name, value }) => [name.toLowerCase(), value ?? ""]);
  return {
    url,
    status: statusCode,
    statusText: statusLine.split(" ").slice(2).join(" "),
    // As `fetch` does. Cookies are for `GM_cookie`.
    headers: all.filter(([name]) => name !== "set-cookie"),
    body: null,
    location: redirectUrl ?? all.find(([name]) => name === "location")?.[1],
  };
}

/** @param {Seen} seen */
function noteRedirect(seen) {
  const isRedirect = seen.redirectUrl || (seen.statusCode >= 300 && seen.statusCode < 400);
  if (isRedirect) redirectWatchers.get(seen.url.split("#")[1])?.(seen);
  return undefined;
}

/** @type {chrome.webRequest.RequestFilter} */
const outsideTabs = {
  urls: ["http://*/*", "https://*/*"],
  types: ["xmlhttprequest"],
  tabId: chrome.tabs.TAB_ID_NONE,
};
webRequest.onBeforeRedirect.addListener(noteRedirect, outsideTabs, ["responseHeaders"]);
// Firefox has no such event for a redirect that is not followed.
if (!chrome.offscreen) {
  webRequest.onHeadersReceived.addListener(noteRedirect, outsideTabs, ["responseHeaders"]);
}
