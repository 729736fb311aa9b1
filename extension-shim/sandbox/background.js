/**
 * What a page would have and a sandbox lacks. Each keeps to the script's `@connect`.
 * @param {GmTools} tools
 * @param {(details: object) => any} request
 * @returns {Record<string, unknown>} Globals, by name.
 */
function catcronBackground({ channel, report }, request) {
  const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src");
  let lastSocket = 0;

  class FetchedImage extends Image {
    /** @param {number} [width] @param {number} [height] */
    constructor(width, height) {
      super(width, height);
      const show = (/** @type {string} */ url) => source?.set?.call(this, url);
      const set = (/** @type {string} */ url) => {
        if (!/^https?:/i.test(url)) return show(url);
        request({ url, responseType: "blob", anonymous: true }).then(
          async (/** @type {any} */ { response }) =>
            show(`data:${response.type};base64,${await catcronBase64(response)}`),
          (/** @type {any} */ error) => {
            if (error.code === "forbidden") report(error);
            this.dispatchEvent(new Event("error"));
          },
        );
      };
      Object.defineProperty(this, "src", { get: source?.get, set });
    }
  }

  /** The extension holds the real one. */
  class RelayedSocket extends EventTarget {
    #id = ++lastSocket;
    /** @type {Promise<unknown>} */
    #sending;
    readyState = 0;
    protocol = "";
    binaryType = "blob";

    /** @param {string | URL} url @param {string | string[]} [protocols] */
    constructor(url, protocols) {
      super();
      this.url = String(url);
      this.#sending = channel.call("socket.open", { id: this.#id, url: this.url, protocols });
      this.#listen().catch((error) => {
        if (error.code === "forbidden") report(error);
        for (const type of ["error", "close"]) this.#hear({ type, code: 1006 });
      });
    }

    async #listen() {
      await this.#sending;
      while (this.readyState !== 3) this.#hear(await channel.call("socket.next", { id: this.#id }));
    }

    /** @param {Record<string, any>} told */
    #hear({ type, text, base64, protocol, ...ending }) {
      if (type === "open") Object.assign(this, { readyState: 1, protocol });
      if (type === "close") this.readyState = 3;
      const bytes = base64 === undefined ? undefined : Uint8Array.fromBase64(base64);
      const data = bytes ? (this.binaryType === "blob" ? new Blob([bytes]) : bytes.buffer) : text;
      const Kind = type === "message" ? MessageEvent : type === "close" ? CloseEvent : Event;
      const event = new Kind(type, { data, ...ending });
      this.dispatchEvent(event);
      Promise.try(() => /** @type {any} */ (this)[`on${type}`]?.(event)).catch(report);
    }

    /** In order, although bytes take a moment to read. @param {string} method @param {() => unknown} params */
    #tell(method, params) {
      const tell = async () =>
        channel.call(method, Object.assign({ id: this.#id }, await params()));
      this.#sending = this.#sending.then(tell).catch(() => {});
    }

    /** @param {any} data */
    send(data) {
      const isBytes =
        data instanceof Blob || data instanceof ArrayBuffer || ArrayBuffer.isView(data);
      const bytes = isBytes && new Blob([/** @type {BlobPart} */ (data)]);
      this.#tell("socket.send", async () =>
        bytes ? { base64: await catcronBase64(bytes) } : { text: String(data) },
      );
    }

    /** @param {number} [code] @param {string} [reason] */
    close(code, reason) {
      this.readyState = Math.max(this.readyState, 2);
      this.#tell("socket.close", () => ({ code, reason }));
    }
  }
  const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
  Object.assign(RelayedSocket.prototype, STATES);

  /** @param {string} url */
  function open(url) {
    const opening = channel.call("gm.openWindow", { url: String(url) });
    opening.catch(report);
    const close = () => opening.then((tabId) => channel.call("gm.closeTab", { tabId }));
    return { focus() {}, close: () => void close().catch(() => {}) };
  }

  const WebSocket = Object.assign(RelayedSocket, STATES);
  return { unsafeWindow: globalThis, open, Image: FetchedImage, WebSocket };
}
