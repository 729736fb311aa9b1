// Saying which field of a form is wrong, by its label, and taking the user to it.

import { HostError } from "./host.js";
import { t } from "./i18n.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/** A value that the page itself cannot make sense of. */
export class FieldError extends Error {
  /** @param {string} field The control's name. @param {string} message */
  constructor(field, message) {
    super(message);
    this.field = field;
  }
}

/**
 * What to tell the user. A failure that names a field of the form is put by that field's label.
 * @param {unknown} error @param {Element | null} [form]
 */
export function explain(error, form) {
  if (!(error instanceof Error)) return String(error);
  if (!form || !(error instanceof HostError || error instanceof FieldError)) return error.message;
  const control = error.field && controlFor(error.field, form);
  if (!control) return error.message;
  return pointAt(control, error instanceof HostError ? error.fault : error.message);
}

/** The browser's own check, which says nothing of a field that is folded away. @param {HTMLFormElement} form */
export function checkFields(form) {
  /** @type {Control | null} */
  const control = form.querySelector(":is(input, select, textarea):invalid");
  if (!control) return;
  const { validity, validationMessage } = control;
  throw new Error(pointAt(control, validity.valueMissing ? t("fillThisIn") : validationMessage));
}

/**
 * The control for `watch.url` is named that, `url` or `watch`.
 * @param {string} path @param {Element} form
 */
function controlFor(path, form) {
  const steps = path.toLowerCase().match(/[a-z]+\w*/g) ?? [];
  const plain = (/** @type {string} */ name) => name.toLowerCase().replace(/[._]/g, "");
  const controls = /** @type {Control[]} */ ([...form.querySelectorAll("[name]:enabled")]);
  return [path, steps.join(""), steps.at(-1) ?? "", steps[0] ?? ""]
    .map((name) => controls.find((control) => plain(control.name) === plain(name)))
    .find(Boolean);
}

/** @param {Control} control @param {string} fault */
function pointAt(control, fault) {
  for (let fold = control.closest("details"); fold; ) {
    fold.open = true;
    fold = fold.parentElement?.closest("details") ?? null;
  }
  // Several controls may make up one value, which then has no control in view.
  const group = control.closest("fieldset:has(> legend)");
  const inView = [control, ...(group?.querySelectorAll("input, select") ?? [])];
  /** @type {HTMLElement | undefined} */ (inView.find((each) => each.checkVisibility()))?.focus();
  control.ariaInvalid = "true";
  control.form?.addEventListener("input", () => (control.ariaInvalid = null), { once: true });
  const label =
    (control.closest(".step") && control.ariaLabel) ??
    control.closest(".field")?.querySelector("label > span")?.textContent ??
    group?.querySelector("legend")?.textContent ??
    control.ariaLabel;
  return label ? t("fieldFault", label, fault) : fault;
}
