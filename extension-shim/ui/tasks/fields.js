// The kinds of field in the task form. Each is an element, and a way to read the options it holds.
// A control is named for its option, which is how a refusal finds it. Null means the default.

/** @import {Attributes} from "../lib/dom.js" */
import { div, h } from "../lib/dom.js";
import { checkbox, field, isChecked, select } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { localInput, t } from "../lib/i18n.js";
import { FieldError } from "../lib/refusals.js";

/** @typedef {{element: HTMLElement, read: () => Record<string, any>}} Part */
/** @typedef {Partial<Host.Task>} Task */
/** @typedef {keyof Host.Options | `watch.${keyof Host.Watch}` | `watch.when.${keyof Host.Condition}` | `retry.${keyof Host.Retry}`} Name */
/** @typedef {Attributes & {hint?: string}} Extras */

const END_OF_DAY = "23:59:59";

/** @param {HTMLElement} element @param {Part[]} parts @returns {Part} */
export function joined(element, parts) {
  element.append(...parts.map((part) => part.element));
  return { element, read: () => Object.assign({}, ...parts.map((part) => part.read())) };
}

/** @param {Part[]} parts */
export function pair(...parts) {
  return joined(div("pair"), parts);
}

/** The keys that are filled in, of an option such as `retry`. Null if none is. @param {Part} part */
export function keysOf(part) {
  const filled = Object.entries(part.read()).filter(([, value]) => value !== null);
  const keys = filled.map(([name, value]) => [name.split(".").at(-1), value]);
  return keys.length ? Object.fromEntries(keys) : null;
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

/** @param {Task} task @param {Name} name @param {string} label @param {Extras} [extras] */
export function text(task, name, label, { hint, ...attributes } = {}) {
  const usual = { name, value: valueIn(task, name), spellcheck: "false" };
  return entry(h("input", { ...usual, ...attributes }), label, String, hint);
}

/** @type {typeof text} */
export function figure(task, name, label, { hint, ...attributes } = {}) {
  const usual = { name, value: valueIn(task, name), type: "number", step: "any" };
  const control = h("input", { ...usual, placeholder: t("byDefault"), ...attributes });
  return entry(control, label, Number, hint);
}

/**
 * A day, and perhaps a time of it, in the task's zone. `instantOf` places what it reads.
 * @type {typeof text}
 */
export function deadline(task, name, label, { hint } = {}) {
  const stored = valueIn(task, name);
  const [storedDay, storedTime] = stored ? localInput(stored, task.timezone).split("T") : [];
  const day = h("input", { name, type: "date", value: storedDay });
  const value = storedTime === END_OF_DAY.slice(0, 5) ? "" : storedTime;
  const time = h("input", { type: "time", value, "aria-label": t("untilTime") });
  time.oninput = () => (day.required = !!time.value);
  const element = field(label, day, hint);
  element.firstChild?.after(time);
  element.classList.add("deadline");
  return {
    element,
    read: () => ({ [name]: day.value ? `${day.value}T${time.value || END_OF_DAY}` : null }),
  };
}

/** The engine knows the zone as the user has typed it. @param {string} local @param {string | null} [timezone] */
export async function instantOf(local, timezone) {
  const query = { crontab: `@at ${local}`, timezone: timezone ?? undefined, after: 0 };
  const [time] = await call("cron.next", query).catch((error) => {
    throw error.field === "timezone"
      ? error
      : new FieldError("until", error.fault ?? error.message);
  });
  return time;
}

/** @type {typeof text} */
export function wordList(task, name, label, { hint } = {}) {
  const control = h("input", { name, value: valueIn(task, name)?.join(", "), spellcheck: "false" });
  return entry(control, label, (typed) => typed.normalize("NFKC").match(/[^\s,、;]+/g), hint);
}

/** @type {typeof text} */
export function lines(task, name, label) {
  const control = codeArea(name, valueIn(task, name)?.join("\n"));
  return entry(control, label, (typed) => typed.split(/\s*\n\s*/));
}

/** @type {typeof text} */
export function json(task, name, label, { hint } = {}) {
  const parse = (/** @type {string} */ typed) => {
    try {
      return JSON.parse(typed);
    } catch (error) {
      throw new FieldError(name, t("notJson", /** @type {Error} */ (error).message));
    }
  };
  return entry(codeArea(name, JSON.stringify(valueIn(task, name), null, 2)), label, parse, hint);
}

/** @type {typeof text} */
export function flag(task, name, label) {
  const element = checkbox(label, { name, checked: valueIn(task, name) });
  return { element, read: () => ({ [name]: isChecked(element) }) };
}

/** @param {Task} task @param {Name} name @param {Record<string, string>} labels By value. */
export function choice(task, name, labels) {
  return select({ name }, Object.entries(labels), String(valueIn(task, name)));
}

/**
 * A box for each name. Those that are chosen show at once, and others as they are offered.
 * @param {string} name @param {string[]} chosen
 */
export function names(name, chosen) {
  const element = div("row");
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

/** @param {any} task @param {Name} name */
function valueIn(task, name) {
  return name.split(".").reduce((holder, key) => holder?.[key], task);
}

/** @param {Name} name @param {string} [content] */
function codeArea(name, content) {
  return h("textarea", { name, class: "code", rows: 2, spellcheck: "false" }, content);
}
