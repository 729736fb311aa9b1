// Doing what the user asked, and telling them how it went.

import { h, render } from "./dom.js";
import { announceChange } from "./host.js";

const TOAST_MS = { good: 3000, bad: 12_000 };

// Present from the start, because screen readers announce only changes within such a region.
export const toasts = h("div", { class: "toasts", role: "status" });

/** @type {WeakSet<EventTarget>} */
const busy = new WeakSet();
let fading = 0;

/**
 * A click or submit handler that shows a failure, and ignores repeats until `work` has ended.
 * @param {(control: any) => unknown} work
 */
export function action(work) {
  return async (/** @type {Event} */ event) => {
    event.preventDefault();
    const control = /** @type {HTMLElement} */ (event.currentTarget);
    if (busy.has(control)) return;
    busy.add(control);
    control.ariaBusy = "true";
    try {
      await work(control);
    } catch (error) {
      complain(error);
    }
    busy.delete(control);
    control.ariaBusy = null;
    announceChange();
  };
}

/** @param {unknown} error */
export function complain(error) {
  const message = error instanceof Error ? error.message : String(error);
  // A modal dialog covers the toasts.
  const inDialog = [...document.querySelectorAll("dialog[open] .complaint")].at(-1);
  if (inDialog) render(inDialog, message);
  else toast(message, "bad");
}

/** @param {string} message @param {"good" | "bad"} tone */
export function toast(message, tone = "good") {
  render(toasts, h("p", { class: `notice ${tone}` }, message));
  clearTimeout(fading);
  fading = setTimeout(() => render(toasts), TOAST_MS[tone]);
}
