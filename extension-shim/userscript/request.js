/**
 * `GM_xmlhttpRequest`: calls the callbacks in `details`, and also gives a promise.
 * @param {Channel} channel
 * @param {Record<string, any>} details
 * @returns {Promise<object> & {abort: () => void}}
 */
function catcronRequest(channel, details) {
  /** @type {PromiseWithResolvers<object>} */
  const { promise, resolve, reject } = Promise.withResolvers();
  let ended = false;

  async function send() {
    const headers = new Headers(Object.entries(details.headers ?? {}));
    /** @type {Record<string, string>} */
    const plainHeaders = {};
    let body;
    if (details.data != null) {
      // A Response encodes every kind of body as fetch would, and names its type.
      const encoded = new Response(details.data);
      const type = encoded.headers.get("content-type");
      if (type && !headers.has("content-type")) headers.set("content-type", type);
      body = await catcronBase64(await encoded.blob());
    }
    headers.forEach((value, name) => {
      plainHeaders[name] = value;
    });
    const { body: answer, ...response } = await channel.call("gm.request", {
      url: URL.parse(details.url, location.href)?.href ?? details.url,
      method: details.method?.toUpperCase(),
      headers: plainHeaders,
      body,
      timeout: details.timeout || undefined,
      anonymous: details.anonymous,
    });
    return { ...response, ...decode(Uint8Array.fromBase64(answer), response.responseHeaders) };
  }

  /**
   * @param {Uint8Array<ArrayBuffer>} bytes
   * @param {string} headers
   */
  function decode(bytes, headers) {
    const type = details.overrideMimeType ?? /^content-type: (.*)/m.exec(headers)?.[1] ?? "";
    if (details.responseType === "arraybuffer") return { response: bytes.buffer };
    if (details.responseType === "blob") return { response: new Blob([bytes], { type }) };
    const responseText = new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1]).decode(bytes);
    if (details.responseType === "document") {
      return { responseText, response: new DOMParser().parseFromString(responseText, "text/html") };
    }
    if (details.responseType !== "json") return { responseText, response: responseText };
    try {
      return { responseText, response: JSON.parse(responseText) };
    } catch {
      return { responseText, response: null }; // As XMLHttpRequest does.
    }
  }

  /**
   * @param {string} callback
   * @param {object} fields
   * @param {unknown} [error]
   */
  function end(callback, fields, error) {
    if (ended) return;
    ended = true;
    const response = { status: 0, readyState: 4, context: details.context, ...fields };
    if (error) reject(error);
    else resolve(response);
    for (const name of ["onreadystatechange", callback, "onloadend"]) details[name]?.(response);
  }

  send().then(
    (response) => end("onload", response),
    (error) => {
      const callback = error.code === "timeout" && details.ontimeout ? "ontimeout" : "onerror";
      end(callback, { error: error.message, code: error.code }, error);
    },
  );
  const abort = () => end("onabort", {}, catcronError("aborted", "the request was aborted"));
  return Object.assign(promise, { abort });
}
