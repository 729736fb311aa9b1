/**
 * `GM_xmlhttpRequest`: calls the callbacks in `details`, and also gives a promise.
 * @param {GmTools} tools
 * @returns {GmFunctions}
 */
function catcronRequests({ channel, callBack, checkOptions }) {
  const OPTIONS = [
    ...["url", "method", "headers", "data", "cookie", "anonymous", "user", "password", "redirect"],
    ...["nocache", "timeout", "responseType", "overrideMimeType", "context", "fetch"],
    ...["onload", "onerror", "ontimeout", "onabort", "onloadstart", "onloadend"],
    ...["onreadystatechange", "onprogress"],
  ];
  const RESPONSE_TYPES = ["text", "json", "arraybuffer", "blob", "document", "stream"];
  /** @type {WeakMap<object, ArrayBuffer>} */
  const bodies = new WeakMap();
  let lastId = 0;

  /** @param {number} id @param {Record<string, any>} details @param {() => boolean} hasEnded */
  async function send(id, details, hasEnded) {
    checkOptions("GM_xmlhttpRequest", details, OPTIONS);
    const method = String(details.method || "GET").toUpperCase();
    /** @type {Record<string, string>} */
    const headers = {};
    for (const [name, value] of Object.entries(details.headers ?? {})) {
      if (value != null) headers[name.toLowerCase()] = String(value).trim();
    }
    if (details.user != null) {
      const login = new Blob([`${details.user}:${details.password ?? ""}`]);
      headers.authorization ??= `Basic ${await catcronBase64(login)}`;
    }
    let body;
    if (details.data != null && !["GET", "HEAD"].includes(method)) {
      // A Response encodes every kind of body as fetch would, and names its type.
      const encoded = new Response(details.data);
      const type = encoded.headers.get("content-type");
      if (type) headers["content-type"] ??= type;
      body = await catcronBase64(await encoded.blob());
    } else if (details.data) {
      channel.warn(`GM_xmlhttpRequest: a ${method} request cannot have data, so none is sent`);
    }
    if (hasEnded()) return {};
    const { body: answer, ...response } = await channel.call("request.send", {
      ...{ id, method, headers, body },
      url: URL.parse(details.url, location.href)?.href ?? String(details.url),
      cookie: details.cookie ? String(details.cookie) : undefined,
      redirect: details.redirect || undefined,
      timeout: details.timeout > 0 ? Number(details.timeout) : undefined,
      anonymous: Boolean(details.anonymous),
      nocache: Boolean(details.nocache),
    });
    const bytes =
      typeof answer === "string"
        ? Uint8Array.fromBase64(answer).buffer
        : ((await answer.arrayBuffer?.()) ?? answer);
    const size = bytes.byteLength;
    const progress = { loaded: size, total: size, done: size, totalSize: size };
    return withBody({ ...response, ...progress, lengthComputable: true }, bytes, details);
  }

  /**
   * Each form of the body is made only if the script reads it.
   * @param {Record<string, any>} response
   * @param {ArrayBuffer} bytes
   * @param {Record<string, any>} details
   */
  function withBody(response, bytes, details) {
    bodies.set(response, bytes);
    const kind = String(details.responseType || "text").toLowerCase();
    if (!RESPONSE_TYPES.includes(kind)) {
      channel.warn(`GM_xmlhttpRequest: the responseType “${kind}” is not supported, and is text`);
    }
    /** @type {string} */
    const type =
      details.overrideMimeType ?? /^content-type: (.*)/m.exec(response.responseHeaders)?.[1] ?? "";
    const markup = /[/+]xml\b/.test(type) && !type.includes("html") ? "text/xml" : "text/html";
    /** @type {Record<string, () => unknown>} */
    const forms = {
      arraybuffer: () => bytes,
      blob: () => new Blob([bytes], { type }),
      document: () => response.responseXML,
      json: () => attempt(() => JSON.parse(response.responseText)),
      stream: () => new Blob([bytes]).stream(),
    };
    const makers = {
      responseText() {
        const decoder = attempt(() => new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1]));
        return (decoder ?? new TextDecoder()).decode(bytes);
      },
      responseXML: () =>
        attempt(() => new DOMParser().parseFromString(response.responseText, markup)) ?? null,
      response: forms[kind] ?? (() => response.responseText),
    };
    for (const [name, make] of Object.entries(makers)) {
      /** @param {unknown} value */
      const set = (value) => Object.defineProperty(response, name, { value, writable: true })[name];
      const get = () => set(make());
      Object.defineProperty(response, name, { get, set, enumerable: true, configurable: true });
    }
    return response;
  }

  /**
   * Undefined for what cannot be read.
   * @template T
   * @param {() => T} read
   */
  function attempt(read) {
    try {
      return read();
    } catch {
      return undefined;
    }
  }

  /** Scripts take it in `onloadstart`, before there is an answer. @param {Promise<any>} answered */
  function streamOf(answered) {
    return new ReadableStream({
      async start(stream) {
        stream.enqueue(new Uint8Array(bodies.get(await answered) ?? new ArrayBuffer(0)));
        stream.close();
      },
    });
  }

  /** @param {Record<string, any>} details */
  function request(details) {
    /** @type {PromiseWithResolvers<object>} */
    const { promise, resolve, reject } = Promise.withResolvers();
    const [id, { context }] = [++lastId, details];
    let ended = false;

    /**
     * @param {string} callback
     * @param {Record<string, unknown>} response
     * @param {Error} [error]
     */
    function end(callback, response, error) {
      if (ended) return;
      ended = true;
      Object.assign(response, { status: response.status ?? 0, context });
      if (error) Object.assign(response, { responseText: "", responseHeaders: "", statusText: "" });
      // The body has come in one piece, so its progress is told at once.
      for (const readyState of error ? [] : [2, 3]) {
        const state = Object.create(response, { readyState: { value: readyState } });
        callBack(details.onreadystatechange, state);
        if (readyState === 3) callBack(details.onprogress, state);
      }
      response.readyState = 4;
      // The host has put a refused host on the script's card.
      const heard = details[callback] || ["aborted", "forbidden"].includes(`${response.code}`);
      if (error) reject(Object.assign(error, { heard: Boolean(heard) }));
      else resolve(response);
      for (const name of ["onreadystatechange", callback, "onloadend"]) {
        callBack(details[name]?.bind(response), response);
      }
    }

    function abort() {
      if (!ended) channel.call("request.abort", { id }).catch(() => {});
      end("onabort", { code: "aborted" }, catcronError("aborted", "the request was aborted"));
    }

    /** @type {Record<string, unknown>} */
    const opened = { status: 0, readyState: 1, context, responseText: "" };
    if (details.responseType === "stream") opened.response = streamOf(promise);
    queueMicrotask(() => {
      callBack(details.onreadystatechange, opened);
      callBack(details.onloadstart, opened);
    });
    send(id, details, () => ended).then(
      (response) => end("onload", response),
      (error) => {
        const callback = error.code === "timeout" && details.ontimeout ? "ontimeout" : "onerror";
        end(callback, { error: error.message, code: error.code }, error);
      },
    );
    return Object.assign(promise, { abort, handle: { abort } });
  }

  return { xmlhttpRequest: request, xmlHttpRequest: request };
}
