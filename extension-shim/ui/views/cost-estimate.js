// What a task would cost in a month, by its past runs and the schedule in the form.

import { h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { roughNumber, t } from "../lib/i18n.js";
import { oneAtATime } from "../lib/live.js";
import { dollars } from "../lib/money.js";

/**
 * A line that follows the fields `crontab` and `timezone` of the form that it is put in.
 * @param {Host.Task} [task]
 */
export function costEstimate(task) {
  const line = h("p", { class: "muted" });
  let asked = "";
  const refresh = oneAtATime(async () => {
    const data = new FormData(line.closest("form") ?? undefined);
    const [crontab, timezone] = ["crontab", "timezone"].map((name) =>
      String(data.get(name) ?? "").trim(),
    );
    if (asked === `${crontab} ${timezone}`) return;
    asked = `${crontab} ${timezone}`;
    const params = { crontab, timezone: timezone || null, taskId: task?.id };
    // The schedule's own preview says what is wrong with it.
    render(line, await call("usage.estimate", params).then(inWords, () => ""));
  });
  setTimeout(() => {
    for (const type of ["input", "change", "click"]) {
      line.closest("form")?.addEventListener(type, refresh);
    }
    refresh();
  });
  return line;
}

/** @param {Host.Month} month */
function inWords({ runs, tokens, cost }) {
  if (!runs) return "";
  if (tokens === undefined) return t("estimateNoRuns", runs);
  if (cost === undefined) return t("estimateUnpriced", runs, roughNumber(tokens));
  return t("estimate", runs, dollars(cost));
}
