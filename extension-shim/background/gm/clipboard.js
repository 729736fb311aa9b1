/** `GM_setClipboard`. Only a document can copy, and Chromium's background is none. */

import * as host from "../host.js";
import { withKeeper } from "../scripts/sandboxes.js";

/** @param {Host.WriteClipboard} params */
async function write({ text }) {
  if (!chrome.offscreen) return navigator.clipboard.writeText(text);
  // There can be one such document, so it is the one that also holds background scripts.
  const copy = () => chrome.runtime.sendMessage({ copy: text });
  const isCopied = await withKeeper("CLIPBOARD", "Copies text for a userscript.", copy);
  if (!isCopied) throw new Error("nothing was copied");
}

host.serve({ "clipboard.write": write });
