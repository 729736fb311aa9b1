// Doing what the user asked, and telling them how it went.

import { h, render, withCode } from "./dom.js";
import { announceChange } from "./host.js";
import { explain } from "./refusals.js";

const TOAST_MS = { good: 3000, warn: 12_000, bad: 12_000 };

// Present from the start, because screen readers announce only changes within such a region.
export const toasts = h("div", { class: "toasts", role: "status" });

/** @type {WeakSet<EventTarget>} */
const busy = new WeakSet();
let fading = 0;

// The second half of a double click would undo the first, or land on what the first has opened.
addEventListener(
  "click",
  (event) => {
    const button = event.target instanceof Element && event.target.closest("button");
    if (event.detail < 2 || !button || button.hasAttribute("data-repeats")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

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
    control.closest("dialog")?.querySelector(".complaint")?.replaceChildren();
    try {
      await work(control);
    } catch (error) {
      complain(error, control.closest("form"));
    }
    busy.delete(control);
    control.ariaBusy = null;
    announceChange();
  };
}

/** @param {unknown} error @param {Element | null} [form] The one whose values were refused. */
export function complain(error, form) {
  const message = explain(error, form);
  // A modal dialog covers the toasts.
  const inDialog = [...document.querySelectorAll("dialog[open] .complaint")].at(-1);
  if (inDialog) render(inDialog, withCode(message));
  else toast(message, "bad");
}

/** @param {string} message @param {keyof typeof TOAST_MS} tone */
export function toast(message, tone = "good") {
  render(toasts, h("p", { class: `notice ${tone}` }, withCode(message)));
  clearTimeout(fading);
  fading = setTimeout(() => render(toasts), TOAST_MS[tone]);
}
