// Models, keys, channels and limits. The engine keeps them in the settings file and the keyring.

import { div, h, render } from "../lib/dom.js";
import { action, toast } from "../lib/feedback.js";
import { field } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { card, copyable, muted, titledView } from "../lib/widgets.js";
import { usageCard } from "../results/usage.js";
import { channelsCard } from "./channels.js";
import { modelCards } from "./models.js";
import { searchCard } from "./search.js";

const LIMITS = /** @type {const} */ ([
  "daily_token_limit",
  "task_daily_token_limit",
  "daily_cost_limit",
  "monthly_cost_limit",
  "max_parallel_runs",
  "overdue_seconds",
  "web_search_max_uses",
  "workspace_quota_mb",
]);

/** @param {AbortSignal} signal */
export function settingsView(signal) {
  const limits = h("div");
  const file = div("stack tight");
  const cards = h(
    "div",
    { class: "pair", hidden: true },
    div("stack", modelCards(signal), searchCard(signal), channelsCard(signal)),
    div("stack", card(t("limits"), limits), usageCard(signal), card(t("settingsFile"), file)),
  );
  live(async () => {
    const { path, settings } = await call("settings.get");
    const typed = edited(limits);
    render(limits, limitsForm(settings));
    // A field that was once typed in no longer follows by itself, and would count as an edit.
    for (const input of edited(limits)) {
      if (!typed.includes(input)) input.value = input.defaultValue;
    }
    render(file, muted(t("settingsFileHint")), copyable(path));
    cards.hidden = false;
  }, signal);
  return titledView(t("tab_settings"), null, cards);
}

/** @param {Element} form */
function edited(form) {
  return [...form.querySelectorAll("input")].filter((input) => input.value !== input.defaultValue);
}

/** An emptied field is null, which restores the default. @param {string} typed */
function limitIn(typed) {
  if (typed === "") return null;
  return typed === "none" ? typed : Number(typed);
}

/** @param {Host.Settings} settings */
function limitsForm(settings) {
  const onsubmit = action(async (form) => {
    const changes = Object.fromEntries(
      edited(form).map(({ name, value }) => [name, limitIn(value)]),
    );
    const saved = await call("settings.set", { changes });
    render(form, ...limitsForm(saved.settings).children);
    form.reset();
    toast(t("saved"));
  });
  const range = (/** @type {string} */ name) =>
    name.endsWith("_cost_limit")
      ? { pattern: "none|[0-9]*[.]?[0-9]+", title: t("dollarsOrNone") }
      : { type: "number", min: 1 };
  const fields = LIMITS.map((name) =>
    field(t(`limit_${name}`), h("input", { name, value: settings[name], ...range(name) })),
  );
  const save = div("end", h("button", {}, t("saveLimits")));
  return h("form", { class: "pair", onsubmit }, fields, save);
}
