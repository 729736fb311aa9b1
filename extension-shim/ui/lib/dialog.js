// Modal dialogs. The browser traps focus in them, closes them on Escape and gives focus back.

/** @import {Attributes, Child} from "./dom.js" */
import { h } from "./dom.js";
import { action } from "./feedback.js";
import { t } from "./i18n.js";

/**
 * Show a form until it is cancelled or `submit` succeeds. A failure is shown in the form.
 * @param {object} options
 * @param {string} options.title
 * @param {Child} options.body
 * @param {string} options.verb
 * @param {(data: FormData) => unknown} options.submit
 * @param {boolean} [options.danger]
 */
export function ask({ title, body, verb, submit, danger }) {
  const onsubmit = action(async (form) => {
    await submit(new FormData(form));
    dialog.close();
  });
  const buttons = [
    closeButton(t("cancel"), { autofocus: danger }),
    h("button", { class: danger ? "primary danger" : "primary" }, verb),
  ];
  const dialog = open(title, h("form", { onsubmit }, layout(title, body, buttons)));
  return dialog;
}

/** @param {string} title @param {string} consequence @param {() => unknown} submit */
export function confirmRemoval(title, consequence, submit) {
  ask({ title, body: h("p", {}, consequence), verb: t("remove"), submit, danger: true });
}

/** @param {string} title @param {Child} body */
export function show(title, body) {
  return open(title, h("div", {}, layout(title, body, closeButton(t("close")))));
}

/** @param {string} title @param {Child} content */
function open(title, content) {
  const dialog = h("dialog", { "aria-label": title }, content);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {string} title @param {Child} body @param {Child} buttons */
function layout(title, body, buttons) {
  return [
    h("h2", { title }, title),
    h("div", { class: "dialog-body stack" }, body),
    h("footer", {}, h("p", { class: "complaint", role: "alert" }), buttons),
  ];
}

/** @param {string} label @param {Attributes} [attributes] */
function closeButton(label, attributes) {
  const onclick = (/** @type {any} */ event) => event.currentTarget.closest("dialog").close();
  return h("button", { type: "button", onclick, ...attributes }, label);
}
