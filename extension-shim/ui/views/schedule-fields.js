// The schedule part of the task form, with the engine's reading of it as the user types.

import { h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { fromNow, language, moment, t } from "../lib/i18n.js";
import { oneAtATime } from "../lib/live.js";
import { button, field } from "../lib/widgets.js";

const PRESETS = {
  hourly: "0 * * * *",
  daily: "0 9 * * *",
  weekdays: "0 9 * * 1-5",
  weekly: "0 9 * * 1",
};

/** @param {Host.Task} [task] */
export function scheduleFields(task) {
  const preview = h("div", { class: "preview", role: "status", "aria-label": t("nextRuns") });
  const refresh = oneAtATime(async () => {
    render(preview, await forecast(crontab.value, timezone.value.trim() || undefined));
  });
  const crontab = h("input", {
    name: "crontab",
    class: "code",
    value: task?.crontab ?? PRESETS.daily,
    required: true,
    autocomplete: "off",
    spellcheck: "false",
    oninput: refresh,
  });
  const timezone = h("input", {
    name: "timezone",
    value: task?.timezone,
    list: "zones",
    placeholder: t("machineZone"),
    oninput: refresh,
  });
  const presets = Object.entries(PRESETS).map(([name, expression]) => {
    const choose = () => {
      crontab.value = expression;
      refresh();
    };
    return button(t(`preset_${name}`), choose, { class: "chip" });
  });
  const zones = Intl.supportedValuesOf("timeZone").map((value) => h("option", { value }));
  refresh();
  const inputs = h(
    "div",
    { class: "stack tight" },
    field(t("column_schedule"), crontab, t("crontabHint")),
    h("div", { class: "row" }, presets),
    field(t("timezone"), timezone),
    h("datalist", { id: "zones" }, zones),
  );
  return h("div", { class: "pair" }, inputs, preview);
}

/** @param {string} crontab @param {string} [timezone] */
async function forecast(crontab, timezone) {
  try {
    /** @type {[string, number[]]} */
    const [words, times] = await Promise.all([
      call("cron.describe", { crontab, language }),
      call("cron.next", { crontab, timezone }),
    ]);
    const items = times.map((time) =>
      h("li", {}, h("time", {}, moment(time, timezone)), h("small", {}, fromNow(time))),
    );
    return [h("strong", {}, words), h("ol", {}, items)];
  } catch (error) {
    return h("p", { class: "reason" }, /** @type {Error} */ (error).message);
  }
}
