// What a task would cost in a month, by its past runs and the schedule in the form.

/** @import {Plan} from "./schedule-preview.js" */
import { h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { roughNumber, t } from "../lib/i18n.js";
import { whenChanged } from "../lib/live.js";
import { dollars } from "../lib/money.js";

/** @param {() => Plan} read @param {Host.Task} [task] */
export function costEstimate(read, task) {
  const element = h("small", { class: "estimate" });
  const refresh = whenChanged(read, async ({ crontab, mode, timezone }) => {
    if (mode !== "internal") return render(element);
    const params = { crontab, timezone, taskId: task?.id };
    // The schedule's own preview says what is wrong with it.
    render(element, await call("usage.estimate", params).then(describe, () => ""));
  });
  return { element, refresh };
}

/** @param {Host.Month} month */
function describe({ runs, tokens, cost }) {
  if (!runs) return "";
  if (tokens === undefined) return t("estimateNoRuns", runs);
  if (cost === undefined) return t("estimateUnpriced", runs, roughNumber(tokens));
  return t("estimate", runs, dollars(cost));
}
