// The short form that follows the picker: how often, what to be told of, and where.

import { div, h } from "../lib/dom.js";
import { action, complain } from "../lib/feedback.js";
import { checkbox, field, group, select, textIn } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { checkFields } from "../lib/refusals.js";
import { currentRoute, taskRoute } from "../lib/routes.js";
import { card, clipped, fold, muted } from "../lib/widgets.js";
import { exposureWarning } from "../tasks/exposure.js";
import { createTask } from "../tasks/save.js";
import { conditionChoices } from "./condition.js";
import { WAYS, watchFields } from "./fields.js";
import { watchPreview } from "./preview.js";

const PERIODS = ["5m", "15m", "1h", "6h", "1d"];
const USUAL_PERIOD = "1h";

export function watchView() {
  const { query } = currentRoute();
  const url = query.get("url") ?? "";
  /** @type {{pick?: Host.Pick, ignore?: Host.Target[]}} */
  const { pick, ignore } = JSON.parse(query.get("picked") ?? "{}");
  const preview = watchPreview(pick);
  const name = h("input", { name: "name", maxlength: 1000, placeholder: URL.parse(url)?.host });
  const picked = { url, target: pick?.target ?? undefined, ignore };
  const details = watchFields({ watch: picked }, { hasCondition: false });
  const condition = conditionChoices(pick?.ways ?? [...WAYS], readAgain);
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
    condition.element,
    destinations(),
    parts,
    exposure.element,
    div("row", h("button", { class: "primary" }, t("watchStart"))),
  );

  function asksModel() {
    return new FormData(form).get("when") === "model";
  }

  async function read() {
    const place = details.read();
    const watch = place && { ...place, ...condition.way() };
    const found = watch ? await preview.show(watch, watch.browser === undefined) : undefined;
    name.value ||= found?.preview.title ?? "";
    watched = found?.watch ?? watched;
    exposure.refresh();
    return found;
  }
  let reading = read();
  function readAgain() {
    reading = read();
  }
  parts.onchange = readAgain;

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
      watch: { ...found.watch, ...condition.when() },
      notify: data.has("notify"),
      notifyOn: "news",
      deliver: deliver.length ? deliver : null,
      ...(rule ? { mode: "internal", prompt: t("watchPrompt", rule) } : { mode: "notice" }),
    };
    location.replace(taskRoute((await createTask(options)).id));
  }

  return div(
    "stack",
    h("div", {}, h("h1", {}, t("watchThisPage")), clipped(url, "muted")),
    div("pair watch-form", form, card(t("watchPreview"), preview.element)),
  );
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
