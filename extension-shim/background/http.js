/** `GM_xmlhttpRequest`'s fetch, with the user's cookies. The host has checked `@connect`. */

import { asFailure, CodedError } from "./errors.js";
import * as host from "./host.js";

/**
 * @param {{url: string, method: string, headers: Record<string, string>, body: string | null,
 *   timeout: number, anonymous: boolean, maxBytes: number}} params
 */
async function fetchFor({ url, method, headers, body, timeout, anonymous, maxBytes }) {
  const signal = AbortSignal.timeout(timeout);
  try {
    const response = await fetch(url, {
      method,
      headers,
      body: body === null ? null : Uint8Array.fromBase64(body),
      credentials: anonymous ? "omit" : "include",
      signal,
    });
    const bytes = await readUpTo(response, maxBytes);
    return {
      status: response.status,
      statusText: response.statusText,
      finalUrl: response.url,
      responseHeaders: [...response.headers]
        .map(([name, value]) => `${name}: ${value}\r\n`)
        .join(""),
      body: bytes.toBase64(),
    };
  } catch (error) {
    if (error instanceof CodedError) throw error;
    if (signal.aborted) throw new CodedError("timeout", `${url} took over ${timeout} ms`);
    throw new CodedError("network", `${url}: ${asFailure(error).message}`);
  }
}

/**
 * @param {Response} response
 * @param {number} maxBytes
 */
async function readUpTo(response, maxBytes) {
  const pieces = [];
  let size = 0;
  for await (const piece of response.body ?? []) {
    size += piece.length;
    if (size > maxBytes) {
      throw new CodedError("limitExceeded", `the response is over ${maxBytes / 2 ** 20} MiB`);
    }
    pieces.push(piece);
  }
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}

host.serve({ "http.fetch": fetchFor });
