/** `GM_setClipboard`. Only a document can copy, and Chromium's background is none. */

import { ignore } from "../errors.js";
import * as host from "../host.js";

/** @param {Host.WriteClipboard} params */
async function write({ text }) {
  if (!chrome.offscreen) return navigator.clipboard.writeText(text);
  // There can be one such document, so it is the one that also holds background scripts.
  const justification = "Copies text for a userscript.";
  await chrome.offscreen
    .createDocument({ url: "sandbox/keeper.html", reasons: ["CLIPBOARD"], justification })
    .catch(ignore);
  if (!(await chrome.runtime.sendMessage({ copy: text }))) throw new Error("nothing was copied");
}

host.serve({ "clipboard.write": write });
