/**
 * A script's `@resource`s, and `GM_download`, which saves into the script's own folder.
 * @param {GmTools} tools
 * @param {Host.Injection} injection
 * @param {(details: object) => any} request
 * @returns {GmFunctions}
 */
function catcronFiles({ channel, callBack, checkOptions }, { script, resources = {} }, request) {
  const OPTIONS = ["url", "name", "method", "headers", "cookie", "anonymous", "timeout"];

  /** As a data URL. @param {string} name */
  function resource(name) {
    if (Object.hasOwn(resources, name)) return resources[name];
    if (script.resources?.[name])
      channel.warn(`@resource ${name}: add the script again to fetch it`);
  }

  /** @param {Record<string, any>} details */
  async function contentOf({ url, method, headers, cookie, anonymous, timeout }) {
    if (url instanceof Blob) return url;
    if (/^(data|blob):/.test(url)) return (await fetch(url)).blob();
    const wanted = { url, method, headers, cookie, anonymous, timeout, responseType: "blob" };
    const { status, response } = await request(wanted);
    if (status >= 300) throw catcronError("network", `GM_download: the answer is HTTP ${status}`);
    return response;
  }

  /** @type {GmFunctions[string]} */
  const getResourceURL = (name) => resource(name);

  return {
    getResourceURL,
    getResourceUrl: getResourceURL,

    getResourceText(name) {
      const base64 = resource(name)?.split("base64,").at(-1);
      return base64 && new TextDecoder().decode(Uint8Array.fromBase64(base64));
    },

    async download(first, name) {
      const details = typeof first === "string" ? { url: first, name } : first;
      checkOptions("GM_download", details, [...OPTIONS, "onload", "onerror", "ontimeout"]);
      try {
        const content = await catcronBase64(await contentOf(details));
        const named = details.name || URL.parse(details.url)?.pathname.split("/").at(-1);
        const file = { path: `downloads/${named || "file"}`, content: `data:;base64,${content}` };
        callBack(details.onload, await channel.call("opfs.write", file));
      } catch (/** @type {any} */ error) {
        const hear = (error.code === "timeout" && details.ontimeout) || details.onerror;
        if (!hear) throw Object.assign(error, { heard: false });
        callBack(hear, { error: "not_succeeded", details: error.message });
      }
    },
  };
}
