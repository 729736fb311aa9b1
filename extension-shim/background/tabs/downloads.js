/** Taking the file that a click leads to, before the browser saves it or asks where to. */

import { CodedError, ignore } from "../errors.js";
import * as host from "../host.js";
import { drawFrames } from "./drawing.js";
import { MAX_FILE_BYTES } from "./files.js";
import { runAsPage, sleep } from "./in-tab.js";
import { takeFileUrl } from "./settle.js";

const POLL_MS = 50;
const NOT_FETCHED = { status: 0, contentType: "", body: "" };

/** @typedef {{url: string, name?: string, form?: FormData | URLSearchParams}} Caught */

/** Call this before the click. @param {{tabId: number, frameId?: number}} place */
export function catchDownload(place) {
  takeFileUrl(place.tabId);
  return runAsPage(place, startCatching);
}

/** It runs in the page's own world, and stands alone. */
function startCatching() {
  const ended = new AbortController();
  const { signal } = ended;
  /** The page may revoke an address at once. @type {Map<string, Blob>} */
  const blobs = new Map();
  /** @type {{caught?: Caught, blobs: typeof blobs, ended: AbortController}} */
  const state = { blobs, ended };
  Reflect.get(window, Symbol.for("catcron.download"))?.ended.abort();
  Reflect.set(window, Symbol.for("catcron.download"), state);

  /** Whether it was taken. @param {any} link */
  function takeLink(link) {
    const isHere = link?.href?.split?.("#")[0] === link?.ownerDocument?.URL.split("#")[0];
    if (!/^(https?|blob|data):/.test(link?.href) || isHere) return false;
    state.caught ??= { url: link.href, name: link.download };
    return true;
  }

  /** @param {HTMLFormElement} form @param {any} [button] */
  function takeForm(form, button) {
    const said = (/** @type {string} */ name) =>
      button?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
    const [url, data] = [new URL(said("action"), form.baseURI), new FormData(form, button)];
    const fields = new URLSearchParams(/** @type {any} */ (data));
    const isPost = said("method").toLowerCase() === "post";
    if (!isPost) url.search = `${fields}`;
    const body = said("enctype").includes("multipart") ? data : fields;
    state.caught ??= { url: url.href, form: isPost ? body : undefined };
    return true;
  }

  /** @param {any} holder @param {string} name @param {(self: any, ...args: any[]) => unknown} take */
  function intercept(holder, name, take) {
    const original = holder[name];
    holder[name] = function (/** @type {unknown[]} */ ...args) {
      return take(this, ...args) ? null : original.apply(this, args);
    };
    signal.addEventListener("abort", () => (holder[name] = original));
  }

  const views = [/** @type {any} */ (window)];
  for (const view of views) {
    try {
      /** @param {any} source @param {string} type @param {(event: any) => unknown} take */
      const hear = (source, type, take) =>
        source?.addEventListener(
          type,
          (/** @type {Event} */ it) => !it.defaultPrevented && take(it) && it.preventDefault(),
          { signal },
        );
      const linkOf = (/** @type {any} */ event) =>
        event.composedPath().find((/** @type {any} */ it) => it.localName === "a");
      hear(view, "click", (event) => takeLink(linkOf(event)));
      hear(view, "submit", (event) => takeForm(event.target, event.submitter));
      hear(view.navigation, "navigate", ({ destination, formData, downloadRequest }) => {
        const link = { href: destination.url, download: downloadRequest ?? "" };
        return !destination.sameDocument && !formData && takeLink(link);
      });
      const { prototype: links } = view.HTMLAnchorElement;
      for (const name of ["click", "dispatchEvent"]) {
        intercept(links, name, (link) => !link.isConnected && takeLink(link));
      }
      intercept(view.HTMLFormElement.prototype, "submit", (form) => takeForm(form));
      intercept(view, "open", (_, to) => takeLink({ href: URL.parse(to, view.location)?.href }));
      const { createObjectURL } = view.URL;
      view.URL.createObjectURL = (/** @type {Blob} */ blob) => {
        const url = createObjectURL(blob);
        blobs.set(url, blob);
        return url;
      };
      signal.addEventListener("abort", () => (view.URL.createObjectURL = createObjectURL));
      views.push(...Array.from(view));
    } catch {
      // A frame of another origin.
    }
  }
}

/**
 * It runs in the page's own world, which alone has its blobs and may send its forms.
 * @param {number} mostBytes
 * @returns {Promise<Partial<Host.Download> & {problem?: string} | undefined>}
 */
async function takeCaught(mostBytes) {
  const { caught, blobs, ended } = Reflect.get(window, Symbol.for("catcron.download")) ?? {};
  if (!caught) return;
  ended.abort();
  const { url, name = "", form } = caught;
  if (!form && url.startsWith("http")) return { url, name };
  try {
    const reply = blobs.has(url)
      ? new Response(blobs.get(url))
      : await fetch(url, form && { method: "POST", body: form, credentials: "include" });
    const bytes = await reply.bytes();
    if (bytes.length > mostBytes) return { problem: "the file is over 25 MB" };
    const header = (/** @type {string} */ key) => reply.headers.get(key) ?? "";
    const facts = {
      contentType: header("content-type"),
      disposition: header("content-disposition"),
    };
    const source = form ? reply.url : location.href;
    return { url: source, name, status: reply.status, ...facts, body: bytes.toBase64() };
  } catch (error) {
    return { problem: `the file did not arrive: ${error}` };
  }
}

/** @param {Host.TakeDownload} wanted */
async function takeDownload(wanted) {
  const { tabId, timeout } = wanted;
  for (const deadline = Date.now() + timeout; Date.now() < deadline; await sleep(POLL_MS)) {
    await drawFrames(tabId);
    const caught = await runAsPage(wanted, takeCaught, MAX_FILE_BYTES).catch(ignore);
    if (caught?.problem) throw new CodedError("conflict", caught.problem);
    if (caught?.body !== undefined) return /** @type {Host.Download} */ (caught);
    const url = caught?.url ?? takeFileUrl(tabId);
    if (url) return { url, name: caught?.name ?? "", location: url, ...NOT_FETCHED };
  }
  throw new CodedError("timeout", "the click was made, but no file came of it");
}

host.serve({ "tab.takeDownload": takeDownload });
