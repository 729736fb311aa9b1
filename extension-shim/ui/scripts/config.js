// The form for the settings that a script declares in its ==UserConfig== block.

import { ask } from "../lib/dialog.js";
import { div, h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { changesFrom, checkbox, field, isChecked, secretInput } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { button } from "../lib/widgets.js";

/**
 * A field's element, and a function that gives its value now. Null asks for the default.
 * @typedef {{element: HTMLElement, read: () => Host.ConfigEntry["value"] | null}} Control
 */

/** @param {string} id @param {string} name */
export function configButton(id, name) {
  return button(t("configure"), () => editConfig(id, name), { "data-key": "config" });
}

/** @param {string} id @param {string} name */
async function editConfig(id, name) {
  const entries = await call("script.config", { id });
  const rows = entries.map((entry) => ({ ...entry, ...control(entry) }));
  const groups = Map.groupBy(rows, (row) => row.field.group);
  const body = [...groups].map(([title, members]) =>
    h(
      "fieldset",
      { class: "stack" },
      groups.size > 1 && h("legend", {}, h("h2", {}, title)),
      members.map(({ element }) => element),
    ),
  );
  const values = () => Object.fromEntries(rows.map(({ key, read }) => [key, read() ?? null]));
  const initial = values();
  async function submit() {
    // Only the changes, so that defaults stay defaults and a password is kept.
    await call("script.configure", { id, changes: changesFrom(initial, values()) });
    toast(t("saved"));
  }
  ask({ title: t("settingsOf", name), body, verb: t("save"), submit });
}

/** @param {Host.ConfigEntry} entry @returns {Control} */
function control(entry) {
  if (entry.field.password) return password(entry);
  if (entry.field.type === "checkbox") return flag(entry);
  if (entry.field.type === "select") return oneOf(entry);
  return entry.field.type === "mult-select" ? anyOf(entry) : typed(entry);
}

/** @param {Host.ConfigEntry} entry @returns {Control} */
function typed({ field: { type, title, description, min, max, unit }, value = "" }) {
  const limits = type === "number" ? { min, max, step: "any" } : { minlength: min, maxlength: max };
  const input =
    type === "textarea" ? h("textarea", { rows: 4, ...limits }) : h("input", { type, ...limits });
  input.value = String(value);
  const isText = type.startsWith("text");
  return {
    element: field(unit ? `${title} (${unit})` : title, input, description),
    read: () => input.value || (isText && !min ? "" : null),
  };
}

/** @param {Host.ConfigEntry} entry @returns {Control} */
function password({ field: { title, description, min }, isSet }) {
  const placeholder = isSet ? t("passwordKept") : undefined;
  const input = secretInput({ minlength: min, placeholder });
  const forget = checkbox(t("forgetPassword"), {});
  const element = field(title, input, description);
  if (isSet) element.append(h("div", {}, forget));
  return { element, read: () => input.value || (isChecked(forget) ? null : "") };
}

/** @param {Host.ConfigEntry} entry @returns {Control} */
function flag({ field: { title, description }, value }) {
  const box = checkbox(title, { checked: Boolean(value) });
  const element = div("field", h("div", {}, box), description && h("small", {}, description));
  return { element, read: () => isChecked(box) };
}

/** @param {Host.ConfigEntry} entry @returns {Control} */
function oneOf({ field: { title, description, values = [] }, value }) {
  const options = values.map((choice) => h("option", {}, String(choice)));
  const at = values.map(String).indexOf(String(value));
  const isGone = at < 0 && value !== undefined && value !== "";
  const list = h("select", {}, options, isGone && h("option", {}, t("choiceGone", String(value))));
  list.selectedIndex = isGone ? values.length : at;
  return { element: field(title, list, description), read: () => values[list.selectedIndex] };
}

/** @param {Host.ConfigEntry} entry @returns {Control} */
function anyOf({ field: { title, description, values = [] }, value = [] }) {
  const chosen = [value].flat().map(String);
  const boxes = values.map(String).map((it) => checkbox(it, { checked: chosen.includes(it) }));
  const gone = chosen
    .filter((it) => it && !values.map(String).includes(it))
    .map((it) => checkbox(t("choiceGone", it), { checked: true }));
  const element = h(
    "div",
    { class: "field", role: "group", "aria-label": title },
    h("span", {}, title),
    div("row", boxes, gone),
    description && h("small", {}, description),
  );
  const ticked = () => values.filter((_, index) => isChecked(boxes[index]));
  // Any change drops what is no longer offered, since the engine would refuse it.
  let isTouched = false;
  element.oninput = () => (isTouched = true);
  return { element, read: () => (gone.length && !isTouched ? chosen : ticked()) };
}
