// What is wrong with the set-up, as far as the background can tell.

import { state } from "./host.js";
import { t } from "./i18n.js";

export const extensionVersion = chrome.runtime.getManifest().version;

/** The fault to mend first, in words. With no error, the background is still connecting. */
export function setupFault() {
  if (!state) return;
  if (state.mismatched) return t("faultVersion");
  if (!state.connected) return state.error && t("faultHost");
  if (state.hostVersion !== extensionVersion) return t("faultVersion");
  if (!state.userScriptsAllowed) return t("faultUserScripts");
}
