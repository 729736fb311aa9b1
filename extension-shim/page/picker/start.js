/** Putting the picker into a tab. */

/** @param {chrome.tabs.Tab | undefined} tab */
export function canPick(tab) {
  return /^https?:/.test(tab?.url ?? "");
}

/** @param {number} tabId */
export async function startPicker(tabId) {
  const target = { tabId };
  const css = await (await fetch(chrome.runtime.getURL("page/picker/picker.css"))).text();
  const files = ["/page/picker/selectors.js", "/page/picker/overlay.js", "/page/picker/picker.js"];
  await chrome.scripting.executeScript({ target, files, injectImmediately: true });
  await chrome.scripting.executeScript({
    target,
    func: (/** @type {string} */ css) => catcronPicker(css),
    args: [css],
    injectImmediately: true,
  });
}
