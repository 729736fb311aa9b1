/** `dom.startMonitor` and its like: the elements and the dialogs that come to a page. */

import * as host from "../host.js";
import { getPageTab, runAsPage } from "./in-tab.js";

/** It runs in the page's own world, where dialogs are answered. @param {Host.MonitorTab["action"]} action */
function monitor(action) {
  const [key, MOST] = [Symbol.for("catcron.monitor"), 50];
  const noted = Reflect.get(window, key);
  if (action !== "peek") {
    noted?.observer.disconnect();
    Reflect.deleteProperty(window, key);
  }
  if (action === "start") {
    /** @type {Set<Node>} */
    const added = new Set();
    const observer = new MutationObserver((changes) => {
      for (const node of changes.flatMap((it) => [...it.addedNodes])) {
        if (added.size < 20 * MOST)
          added.add(node instanceof Element ? node : (node.parentElement ?? node));
      }
    });
    observer.observe(document, { childList: true, subtree: true });
    Reflect.set(window, key, { observer, added, dialogs: [] });
  }
  const shown = [...(noted?.added ?? [])].filter(
    (it) => it.checkVisibility?.() && it.textContent.trim(),
  );
  const addedNodes = shown.slice(0, MOST).map((it) => ({
    ...{ tag: it.localName, id: it.id, class: it.getAttribute("class"), role: it.role },
    text: it.textContent.trim().slice(0, 300).toWellFormed(),
  }));
  return { dialogs: noted?.dialogs.slice(0, MOST) ?? [], addedNodes };
}

host.serve({
  async "tab.monitor"({ tabId, action }) {
    await getPageTab(tabId);
    return runAsPage(tabId, monitor, action);
  },
});
