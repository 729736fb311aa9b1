// The kinds of field in the task form. Each is an element, and a way to read the options it holds.
// A control is named for its option, which is how a refusal finds it. Null means the default.

/** @import {Attributes, Child} from "../lib/dom.js" */
import { h } from "../lib/dom.js";
import { localInput, t } from "../lib/i18n.js";
import { FieldError } from "../lib/refusals.js";
import { checkbox, field } from "../lib/widgets.js";

/** @typedef {{element: HTMLElement, read: () => Record<string, any>}} Part */

/** @param {HTMLElement} element @param {Part[]} parts @returns {Part} */
export function joined(element, parts) {
  element.append(...parts.map((part) => part.element));
  return { element, read: () => Object.assign({}, ...parts.map((part) => part.read())) };
}

/** @param {Part[]} parts */
export function pair(...parts) {
  return joined(h("div", { class: "pair" }), parts);
}

/** Parts that apply only at times. While they are out of view, their options are left alone. @param {Part[]} parts */
export function optional(...parts) {
  const element = h("fieldset", { class: "stack" });
  const { read } = joined(element, parts);
  return {
    element,
    read: () => (element.disabled ? {} : read()),
    show: (/** @type {boolean} */ applies) => (element.hidden = element.disabled = !applies),
  };
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} control
 * @param {string} label @param {(text: string) => unknown} parse @param {string} [hint]
 * @returns {Part}
 */
export function entry(control, label, parse, hint) {
  const read = () => ({
    [control.name]: control.value.trim() ? parse(control.value.trim()) : null,
  });
  return { element: field(label, control, hint), read };
}

/** @param {string} label @param {Attributes} attributes @param {string} [hint] */
export function text(label, attributes, hint) {
  return entry(h("input", { spellcheck: "false", ...attributes }), label, String, hint);
}

/** @param {string} label @param {Attributes} attributes @param {string} [hint] */
export function figure(label, attributes, hint) {
  const usual = { type: "number", step: "any", placeholder: t("byDefault") };
  return entry(h("input", { ...usual, ...attributes }), label, Number, hint);
}

/** @param {string} label @param {string} name @param {number | undefined} time @param {string} hint */
export function instant(label, name, time, hint) {
  const control = h("input", { name, type: "datetime-local", value: time && localInput(time) });
  return entry(control, label, Date.parse, hint);
}

/** @param {string} label @param {string} name @param {string[] | undefined} words @param {string} hint */
export function wordList(label, name, words, hint) {
  const control = h("input", { name, value: words?.join(", "), spellcheck: "false" });
  return entry(control, label, (typed) => typed.normalize("NFKC").match(/[^\s,、;]+/g), hint);
}

/** @param {string} label @param {string} name @param {unknown} value @param {string} hint */
export function json(label, name, value, hint) {
  const control = h("textarea", { name, class: "code", rows: 2, spellcheck: "false" });
  control.value = value ? JSON.stringify(value, null, 2) : "";
  const parse = (/** @type {string} */ typed) => {
    try {
      return JSON.parse(typed);
    } catch (error) {
      throw new FieldError(name, t("notJson", /** @type {Error} */ (error).message));
    }
  };
  return entry(control, label, parse, hint);
}

/** @param {string} label @param {string} name @param {boolean} checked @returns {Part} */
export function flag(label, name, checked) {
  const element = checkbox(label, { name, checked });
  return { element, read: () => ({ [name]: !!element.querySelector(":checked") }) };
}

/**
 * A box for each name. Those that are chosen show at once, and others as they are offered.
 * @param {string} name @param {string[]} chosen
 */
export function names(name, chosen) {
  const element = h("div", { class: "row" });
  /** @type {Set<string>} */
  const shown = new Set();
  /** @param {{name: string, description?: string}[]} choices */
  function offer(choices) {
    for (const { name: value, description } of choices) {
      if (shown.has(value)) continue;
      shown.add(value);
      const label = h("span", { title: description }, value);
      element.append(checkbox(label, { name, value, checked: chosen.includes(value) }));
    }
  }
  offer(chosen.map((name) => ({ name })));
  function read() {
    const ticked = [...element.querySelectorAll("input")].filter((box) => box.checked);
    return { [name]: ticked.length ? ticked.map((box) => box.value) : null };
  }
  return { element, read, offer };
}

/** @param {string} legend @param {Child[]} children */
export function group(legend, ...children) {
  return h("fieldset", {}, h("legend", {}, legend), h("div", { class: "row" }, children));
}
