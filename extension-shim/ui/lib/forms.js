// The controls that forms share, and reading them.

/** @import {Attributes, Child} from "./dom.js" */
import { div, h } from "./dom.js";
import { action } from "./feedback.js";

/** @param {string} label @param {Child} control @param {string} [hint] */
export function field(label, control, hint) {
  const labelled = h("label", {}, h("span", {}, label), control);
  return div("field", labelled, hint && h("small", {}, hint));
}

/** @param {Child} label @param {Attributes} attributes */
export function checkbox(label, attributes) {
  return h("label", { class: "check" }, h("input", { type: "checkbox", ...attributes }), label);
}

/** @param {HTMLElement} label Of a checkbox. */
export function isChecked(label) {
  return label.querySelector(":checked") !== null;
}

/** @param {Attributes} attributes */
export function secretInput(attributes) {
  return h("input", { type: "password", autocomplete: "off", ...attributes });
}

/**
 * @param {Attributes} attributes @param {string[][]} choices Each is a value and its words.
 * @param {string | null} [chosen]
 */
export function select(attributes, choices, chosen) {
  const options = choices.map(([value, words]) =>
    h("option", { value, selected: value === chosen }, words),
  );
  return h("select", attributes, options);
}

/** For a `datalist`. @param {Iterable<string>} values */
export function suggestions(values) {
  return [...values].map((value) => h("option", { value }));
}

/** @param {string} legend @param {string} style Of its contents. @param {Child[]} children */
export function group(legend, style, ...children) {
  return h("fieldset", {}, h("legend", {}, legend), div(style, children));
}

/** A hidden input, to be clicked. @param {Attributes} attributes @param {(files: File[]) => unknown} take */
export function fileChooser(attributes, take) {
  const onchange = action(async (input) => {
    const files = [...input.files];
    // Otherwise choosing the same one after an edit is no change.
    input.value = "";
    if (files.length) await take(files);
  });
  return h("input", { type: "file", hidden: true, onchange, ...attributes });
}

/** Null for a field that is empty or absent. @param {FormData} data @param {string} name */
export function textIn(data, name) {
  return String(data.get(name) ?? "").trim() || null;
}

/**
 * The values that the user has changed. A form sends only these, so that what it does not show
 * stays, and so does a change made elsewhere while it was open.
 * @param {Record<string, any>} before @param {Record<string, any>} after
 */
export function changesFrom(before, after) {
  const changed = Object.entries(after).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
  );
  return Object.fromEntries(changed);
}

/**
 * The key `/` goes to it.
 * @param {string} label @param {string | null} value @param {() => unknown} oninput
 * @param {AbortSignal} signal
 */
export function searchBox(label, value, oninput, signal) {
  const named = { placeholder: label, "aria-label": label, "aria-keyshortcuts": "/" };
  const box = h("input", {
    type: "search",
    value: value ?? "",
    maxlength: 1000,
    oninput,
    ...named,
  });
  const focusOnSlash = (/** @type {KeyboardEvent} */ event) => {
    const isTyping = document.activeElement?.closest("input, textarea, select, dialog");
    if (event.key !== "/" || isTyping) return;
    event.preventDefault();
    box.focus();
  };
  addEventListener("keydown", focusOnSlash, { signal });
  return box;
}
