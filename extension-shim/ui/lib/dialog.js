// Modal dialogs. The browser traps focus in them and gives it back. None drops typed text unasked.

/** @import {Attributes, Child} from "./dom.js" */
import { div, h } from "./dom.js";
import { action } from "./feedback.js";
import { t } from "./i18n.js";
import { checkFields } from "./refusals.js";
import { button, iconButton } from "./widgets.js";

// Less than this in one-line fields is quicker to type again than to be asked about.
const WORTH_KEEPING = 60;

/** Each open dialog's way to close, unless the user would keep it. @type {WeakMap<Element, () => void>} */
const exits = new WeakMap();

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
    checkFields(form);
    await submit(new FormData(form));
    dialog.close();
  });
  const buttons = [
    closeButton(t("cancel"), { autofocus: danger }),
    h("button", { class: danger ? "primary danger" : "primary" }, verb),
  ];
  const form = h("form", { onsubmit, novalidate: true }, layout(title, body, buttons));
  const dialog = open(title, form);
  return dialog;
}

/** @param {string} title @param {Child} consequences @param {() => unknown} submit */
export function confirmDanger(title, consequences, submit, verb = t("remove")) {
  const body = [consequences].flat().map((each) => each && h("p", {}, each));
  return ask({ title, body, verb, submit, danger: true });
}

/** @param {string} name @param {string} consequence @param {() => unknown} remove */
export function removeButton(name, consequence, remove) {
  const confirm = () => confirmDanger(t("removeNamed", name), consequence, remove);
  return button(t("remove"), confirm, { "data-key": "remove" });
}

/** The same as an icon, for a row of a list. @type {typeof removeButton} */
export function trashButton(name, consequence, remove) {
  const confirm = () => confirmDanger(t("removeNamed", name), consequence, remove);
  return iconButton("trash", t("removeLabel", name), confirm);
}

/** @param {string} title @param {Child} body */
export function show(title, body) {
  return open(title, h("div", {}, layout(title, body, closeButton(t("close")))));
}

/** @param {string} title @param {Child} content */
function open(title, content) {
  const dialog = h("dialog", { "aria-label": title }, content);
  const closed = new AbortController();
  const { signal } = closed;
  const address = location.hash;
  /** @type {Set<HTMLInputElement | HTMLTextAreaElement>} */
  const touched = new Set();
  const leave = () => (isWorthKeeping([...touched]) ? confirmLoss(dialog) : dialog.close());
  exits.set(dialog, leave);
  dialog.addEventListener("input", (/** @type {any} */ { target }) => touched.add(target));
  // The `cancel` event of a second Escape cannot be refused.
  const onEscape = (/** @type {KeyboardEvent} */ event) => {
    const isOnTop = dialog === [...document.querySelectorAll("dialog[open]")].at(-1);
    if (event.key !== "Escape" || event.isComposing || event.defaultPrevented || !isOnTop) return;
    event.preventDefault();
    leave();
  };
  addEventListener("keydown", onEscape, { signal });
  addEventListener("hashchange", () => dialog.open && location.hash !== address && leave(), {
    signal,
  });
  dialog.onclose = () => {
    closed.abort();
    dialog.remove();
  };
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {(HTMLInputElement | HTMLTextAreaElement)[]} touched */
function isWorthKeeping(touched) {
  const typed = touched.filter((control) => control.matches("textarea, input:read-write"));
  if (typed.some((control) => control.localName === "textarea" && control.value.trim()))
    return true;
  return typed.map((control) => control.value).join("").length > WORTH_KEEPING;
}

/** @param {HTMLDialogElement} edited */
function confirmLoss(edited) {
  const discard = () => {
    question.close();
    edited.close();
  };
  const buttons = [
    closeButton(t("keepEditing"), { autofocus: true }),
    h("button", { class: "primary danger", onclick: discard }, t("discard")),
  ];
  const title = t("discardTyped");
  const question = open(title, h("div", {}, layout(title, t("discardConsequence"), buttons)));
  question.classList.add("question");
}

/** @param {string} title @param {Child} body @param {Child} buttons */
function layout(title, body, buttons) {
  return [
    h("h2", { title }, title),
    div("dialog-body stack", body),
    h("footer", {}, h("p", { class: "complaint", role: "alert" }), buttons),
  ];
}

/** @param {string} label @param {Attributes} [attributes] */
function closeButton(label, attributes) {
  const onclick = (/** @type {any} */ event) => exits.get(event.target.closest("dialog"))?.();
  return h("button", { type: "button", onclick, ...attributes }, label);
}
