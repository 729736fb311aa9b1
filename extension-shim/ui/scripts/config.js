// The form for the settings that a script declares in its ==UserConfig== block.

import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { checkbox, field } from "../lib/widgets.js";

/**
 * A field's element, and a function that gives its value now. Null asks for the default.
 * @typedef {{element: HTMLElement, read: () => Host.ConfigEntry["value"] | null}} Control
 */

/** @param {string} id @param {string} name */
export async function editConfig(id, name) {
  const { body, changes } = configForm(await call("script.config", { id }));
  ask({
    title: t("settingsOf", name),
    body,
    verb: t("save"),
    async submit() {
      await call("script.configure", { id, changes: changes() });
      toast(t("saved"));
    },
  });
}

/**
 * Only what the user changed is sent, so that defaults stay defaults and a password is kept.
 * @param {Host.ConfigEntry[]} entries
 */
export function configForm(entries) {
  const rows = entries.map((entry) => {
    const { element, read } = control(entry);
    return { entry, element, read, first: JSON.stringify(read()) };
  });
  const groups = Map.groupBy(rows, ({ entry }) => entry.field.group);
  const body = [...groups].map(([group, members]) =>
    h(
      "fieldset",
      { class: "config stack" },
      groups.size > 1 && h("legend", {}, h("h2", {}, group)),
      members.map(({ element }) => element),
    ),
  );
  const changes = () =>
    Object.fromEntries(
      rows
        .filter(({ read, first }) => JSON.stringify(read()) !== first)
        .map(({ entry, read }) => [entry.key, read() ?? null]),
    );
  return { body, changes };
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
  const input = h("input", { type: "password", autocomplete: "off", minlength: min, placeholder });
  const forget = checkbox(t("forgetPassword"), {});
  const element = field(title, input, description);
  if (isSet) element.append(h("div", {}, forget));
  return { element, read: () => input.value || (isChecked(forget) ? null : "") };
}

/** @param {Host.ConfigEntry} entry @returns {Control} */
function flag({ field: { title, description }, value }) {
  const box = checkbox(title, { checked: Boolean(value) });
  const element = h(
    "div",
    { class: "field" },
    h("div", {}, box),
    description && h("small", {}, description),
  );
  return { element, read: () => isChecked(box) };
}

/** @param {Host.ConfigEntry} entry @returns {Control} */
function oneOf({ field: { title, description, values = [] }, value }) {
  const options = values.map((choice) => h("option", {}, String(choice)));
  const select = h("select", {}, options);
  select.selectedIndex = values.map(String).indexOf(String(value));
  return { element: field(title, select, description), read: () => values[select.selectedIndex] };
}

/** @param {Host.ConfigEntry} entry @returns {Control} */
function anyOf({ field: { title, description, values = [] }, value = [] }) {
  const chosen = [value].flat().map(String);
  const boxes = values.map(String).map((it) => checkbox(it, { checked: chosen.includes(it) }));
  const element = h(
    "div",
    { class: "field", role: "group", "aria-label": title },
    h("span", {}, title),
    h("div", { class: "row" }, boxes),
    description && h("small", {}, description),
  );
  return { element, read: () => values.filter((_, index) => isChecked(boxes[index])) };
}

/** @param {HTMLElement} label */
function isChecked(label) {
  return label.querySelector(":checked") !== null;
}
