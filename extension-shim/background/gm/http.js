/** `GM_xmlhttpRequest`, with the user's cookies. The host approves each host before it is asked. */

import { asFailure, CodedError, ignore } from "../errors.js";
/** @import {Caller} from "../scripts/calls.js" */
import { askHost, serveScripts } from "../scripts/calls.js";
import { fetchOnce, readUpTo } from "./http-hop.js";

const MAX_REDIRECTS = 20;
const MAX_REQUESTS_A_SCRIPT = 1000;
// A blob costs 2 ms to make and read, but is not copied at each process on its way.
const BLOB_BYTES = 500_000;
// The browser's own must stand, since they frame the request or choose the site that gets it.
const FRAMING =
  /^(host|content-length|connection|keep-alive|transfer-encoding|te|trailer|upgrade|expect|proxy-.*)$/;
// Scripts copy these from the browser's tools, and the browser sends the like by itself.
const HARMLESS = /^(content-length|connection|keep-alive|te)$/;

/**
 * @typedef {{url: string, method: string, headers: Record<string, string>, body: string | null,
 *   timeout: number, anonymous: boolean, cookie?: string, redirect?: string, nocache?: boolean,
 *   showsCookies?: boolean}} Wanted
 */

/** @type {Map<string, Map<string, AbortController>>} By the script's token. */
const underWay = new Map();

/**
 * @param {Wanted & {id: number}} wanted
 * @param {Caller} caller
 */
async function sendForScript(wanted, caller) {
  const own = underWay.get(caller.token) ?? new Map();
  const [key, stopper] = [`${caller.context} ${wanted.id}`, new AbortController()];
  if (own.size >= MAX_REQUESTS_A_SCRIPT || own.has(key)) {
    throw new CodedError("limitExceeded", `a script may have ${MAX_REQUESTS_A_SCRIPT} requests`);
  }
  underWay.set(caller.token, own.set(key, stopper));
  try {
    const { url, timeout, redirect } = wanted;
    const limits = await askHost(caller, "gm.approveRequest", { url, timeout, redirect });
    return await exchange({ ...wanted, ...limits }, caller, stopper.signal);
  } finally {
    own.delete(key);
    if (!own.size) underWay.delete(caller.token);
  }
}

/**
 * @param {Wanted & {maxBytes: number}} wanted
 * @param {Caller} caller
 * @param {AbortSignal} stop
 */
async function exchange(wanted, caller, stop) {
  const late = AbortSignal.timeout(wanted.timeout);
  try {
    const answer = await follow(wanted, caller, AbortSignal.any([late, stop]));
    const { status, statusText, url: finalUrl, headers } = answer;
    const responseHeaders = headers.map(([name, value]) => `${name}: ${value}\r\n`).join("");
    const body = forPort(await readUpTo(answer.body, wanted.maxBytes), caller);
    return { status, statusText, finalUrl, responseHeaders, body };
  } catch (error) {
    if (error instanceof CodedError) throw error;
    // Not the whole address, which may hold a key.
    const site = URL.parse(wanted.url)?.origin;
    if (late.aborted) throw new CodedError("timeout", `${site} took over ${wanted.timeout} ms`);
    throw new CodedError("network", `${site}: ${asFailure(error).message}`);
  }
}

/**
 * Redirects are followed here and not by the browser, so that none leaves the script's hosts.
 * @param {Wanted} wanted
 * @param {Caller} caller
 * @param {AbortSignal} signal
 */
async function follow(wanted, caller, signal) {
  const headers = sendableHeaders(wanted, caller);
  const body = wanted.body ? Uint8Array.fromBase64(wanted.body) : null;
  const hop = { ...wanted, url: new URL(wanted.url), headers, body, signal };
  for (let count = 0; count <= MAX_REDIRECTS; count++) {
    // Cookies that the browser does not keep are the script's own business.
    const answer = await fetchOnce({ ...hop, showsCookies: hop.showsCookies || hop.anonymous });
    if (!answer.location || wanted.redirect === "manual") return answer;
    if (wanted.redirect === "error") throw new Error("it redirects, and redirect is “error”");
    const next = new URL(answer.location, hop.url);
    if (next.origin !== hop.url.origin) {
      hop.showsCookies = (
        await askHost(caller, "gm.approveRequest", { url: next.href, timeout: wanted.timeout })
      ).showsCookies;
      headers.delete("authorization");
    }
    const isDowngrade = hop.url.protocol === "https:" && next.protocol === "http:";
    if (next.hostname !== hop.url.hostname || isDowngrade) {
      headers.delete("cookie");
      hop.cookie = undefined;
    }
    if (
      answer.status === 303 ? hop.method !== "HEAD" : answer.status < 303 && hop.method === "POST"
    ) {
      Object.assign(hop, { method: "GET", body: null });
      headers.delete("content-type");
    }
    hop.url = next;
  }
  throw new Error(`it redirects over ${MAX_REDIRECTS} times`);
}

/** @param {Wanted} wanted @param {Caller} caller */
function sendableHeaders({ url, headers }, caller) {
  const all = new Map(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  for (const [name, value] of all) {
    if (!FRAMING.test(name)) continue;
    all.delete(name);
    if (HARMLESS.test(name) || (name === "host" && value === new URL(url).host)) continue;
    const message = `GM_xmlhttpRequest: the header “${name}” is the browser's to set, and is ignored`;
    askHost(caller, "script.warn", { message }).catch(ignore);
  }
  return all;
}

/** @param {{pieces: Uint8Array<ArrayBuffer>[], size: number}} body @param {Caller} caller */
function forPort({ pieces, size }, { carriesBytes }) {
  if (carriesBytes && size > BLOB_BYTES) return new Blob(pieces);
  const whole = new Uint8Array(size);
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return carriesBytes ? whole.buffer : whole.toBase64();
}

serveScripts({
  "request.send": sendForScript,
  "request.abort": ({ id }, { token, context }) =>
    underWay.get(token)?.get(`${context} ${id}`)?.abort(),
});
