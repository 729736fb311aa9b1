// The short form that follows the picker: how often, what to be told of, and where.

import { div, h, render } from "../lib/dom.js";
import { action, complain } from "../lib/feedback.js";
import { checkbox, field, group, select, textIn } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { checkFields } from "../lib/refusals.js";
import { currentRoute, taskRoute } from "../lib/routes.js";
import { card, clipped, fold, muted, notice } from "../lib/widgets.js";
import { exposureWarning } from "../tasks/exposure.js";
import { createTask } from "../tasks/save.js";
import { watchFields } from "./fields.js";
import { watchPreview } from "./preview.js";

const PERIODS = ["5m", "15m", "1h", "6h", "1d"];
const USUAL_PERIOD = "1h";

export function watchView() {
  const { query } = currentRoute();
  const url = query.get("url") ?? "";
  const picked = { url, selector: query.get("selector") ?? "", ignore: query.getAll("ignore") };
  const preview = watchPreview();
  const name = h("input", { name: "name", maxlength: 1000, placeholder: URL.parse(url)?.host });
  const details = watchFields({ watch: picked });
  const parts = fold("watch", t("watchDetails"), details.element);
  parts.open = !url;
  if (!url) preview.element.append(muted(t("watchNoPage")));
  /** As it was last read, which decides whether the browser is used. @type {Host.Watch | undefined} */
  let watched;
  const exposure = exposureWarning(() => ({
    mode: asksModel() ? "internal" : "notice",
    watch: watched,
  }));
  const periods = PERIODS.map((value) => [value, t(`watchEvery_${value}`)]);
  /** @type {HTMLFormElement} */
  const form = h(
    "form",
    { class: "card stack", onsubmit: action(submit), oninput: exposure.refresh, novalidate: true },
    field(t("column_name"), name),
    field(t("column_schedule"), select({ name: "period" }, periods, USUAL_PERIOD)),
    condition(),
    destinations(),
    parts,
    exposure.element,
    div("row", h("button", { class: "primary" }, t("watchStart"))),
  );

  function asksModel() {
    return new FormData(form).get("when") === "model";
  }

  async function read() {
    const watch = details.read();
    const found = watch ? await preview.show(watch, watch.browser === undefined) : undefined;
    name.value ||= found?.preview.title ?? "";
    watched = found?.watch ?? watched;
    exposure.refresh();
    return found;
  }
  let reading = read();
  parts.onchange = () => {
    reading = read();
  };

  async function submit() {
    checkFields(form);
    // A page that could not be read gets another try: the user may have signed in since.
    if (!(await reading)) reading = read();
    const found = await reading;
    if (!found) throw new Error(t("watchUnreadable"));
    const data = new FormData(form);
    const rule = asksModel() && textIn(data, "rule");
    const deliver = data.getAll("deliver");
    const options = {
      name: name.value.trim() || new URL(found.preview.url).host,
      crontab: `@every ${data.get("period")}`,
      watch: found.watch,
      notify: data.has("notify"),
      notifyOn: "news",
      deliver: deliver.length ? deliver : null,
      ...(rule ? { mode: "internal", prompt: t("watchPrompt", rule) } : { mode: "notice" }),
    };
    location.replace(taskRoute((await createTask(options, true)).id));
  }

  return div(
    "stack",
    h("div", {}, h("h1", {}, t("watchThisPage")), clipped(url, "muted")),
    div("pair watch-form", form, card(t("watchPreview"), preview.element)),
  );
}

function condition() {
  const named = { name: "rule", "aria-label": t("watchAskModel") };
  const rule = h("input", { ...named, placeholder: t("watchRuleHint"), hidden: true });
  const warning = h("div", { hidden: true });
  const choice = (/** @type {string} */ value, /** @type {string} */ label) =>
    checkbox(label, { type: "radio", name: "when", value, checked: value === "any", onchange });

  /** @param {{target: HTMLInputElement}} event */
  async function onchange({ target }) {
    rule.required = target.value === "model";
    rule.hidden = warning.hidden = !rule.required;
    if (!rule.required) return;
    rule.focus();
    const key = await call("key.status").catch(complain);
    const settings = h("a", { href: "#/settings", target: "_blank" }, t("tab_settings"));
    const isMissing = key?.needsKey && key.source === "none";
    render(warning, isMissing && notice("warn", t("watchNeedsKey"), " ", settings));
  }

  const choices = [choice("any", t("watchAnyChange")), choice("model", t("watchAskModel"))];
  return group(t("notifyOn"), "stack tight", choices, rule, warning);
}

function destinations() {
  const boxes = div("row");
  boxes.append(checkbox(t("byNotification"), { name: "notify", checked: true }));
  call("channel.list").then((channels) => {
    boxes.append(...channels.map(({ name }) => checkbox(name, { name: "deliver", value: name })));
    if (!channels.length) boxes.after(h("small", {}, t("watchNoChannels")));
  }, complain);
  return group(t("watchWhere"), "stack tight", boxes);
}
