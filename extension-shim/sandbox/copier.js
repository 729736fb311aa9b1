/** Copies text for the background, in Chromium. */

chrome.runtime.onMessage.addListener(({ copy }, _sender, answer) => {
  if (typeof copy !== "string") return;
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", copy);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  // The newer API needs the focus, which this document never has.
  answer(document.execCommand("copy"));
});

export {};
