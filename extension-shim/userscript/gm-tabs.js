/**
 * `GM_openInTab`.
 * @param {GmTools} tools
 * @returns {GmFunctions}
 */
function catcronTabs({ channel, report, callBack, checkOptions }) {
  /** @type {Map<number, {closed: boolean, onclose: unknown}>} */
  const open = new Map();

  channel.on("tabClosed", ({ tabId }) => {
    const handle = open.get(tabId);
    if (!handle) return;
    open.delete(tabId);
    handle.closed = true;
    callBack(handle.onclose);
  });

  return {
    openInTab(url, more) {
      const options = typeof more === "object" ? (more ?? {}) : { loadInBackground: more };
      checkOptions("GM_openInTab", options, [
        ...["active", "loadInBackground", "insert", "setParent", "pinned"],
      ]);
      const opening = channel.call("gm.openTab", {
        url: URL.parse(url, location.href)?.href ?? String(url),
        active: Boolean(options.active ?? !options.loadInBackground),
        insert: Boolean(options.insert ?? true),
        pinned: Boolean(options.pinned),
      });
      const handle = {
        closed: false,
        onclose: undefined,
        close() {
          /** @param {number} tabId */
          const closeIt = (tabId) => handle.closed || channel.call("gm.closeTab", { tabId });
          opening.then(closeIt, () => {}).catch(report);
        },
      };
      const opened = opening.then(
        (tabId) => {
          open.set(tabId, handle);
          return handle;
        },
        (error) => {
          handle.closed = true;
          throw error;
        },
      );
      return Object.assign(opened, { handle });
    },
  };
}
