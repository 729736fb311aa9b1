// The engine's reading of a schedule as the user types: its next runs, and their cost in a month.

import { h, render, withCode } from "../lib/dom.js";
import { call, HostError } from "../lib/host.js";
import { fromNow, language, moment, roughNumber, t } from "../lib/i18n.js";
import { whenChanged } from "../lib/live.js";
import { dollars } from "../lib/money.js";
import { muted } from "../lib/widgets.js";
import { instantOf } from "./fields.js";

/** @typedef {{crontab: string, mode: Host.Task["mode"], timezone?: string, until?: string}} Plan */

const RUNS_SHOWN = 5;

/** @param {() => Plan} read @param {Host.Task} [task] As it is stored. */
export function schedulePreview(read, task) {
  const element = h("div", { class: "preview", role: "status", "aria-label": t("nextRuns") });
  const refresh = whenChanged(read, async (plan) => {
    render(element, await forecast(plan, task).catch(refusal));
  });
  return { element, refresh };
}

/** @param {Plan} plan @param {Host.Task} [task] */
async function forecast({ crontab, mode, timezone, until }, task) {
  if (!crontab) return muted(t("scheduleUnfinished"));
  // An interval that is left alone goes on counting from when it was set.
  const next = crontab === task?.crontab && crontab.includes("@every") && task.nextruntime;
  const [end, words, later] = await Promise.all([
    until && instantOf(until, timezone),
    call("cron.describe", { crontab, language }),
    call("cron.next", { crontab, mode, timezone, after: next || undefined, count: RUNS_SHOWN }),
  ]);
  const times = (next ? [next, ...later] : later).filter((time) => !end || time <= end);
  const items = times
    .slice(0, RUNS_SHOWN)
    .map((time) =>
      h("li", {}, h("time", {}, moment(time, timezone)), h("small", {}, fromNow(time))),
    );
  const none = crontab.trim() === "@manual" ? t("runsByHand") : t("noRunsAhead");
  return [h("strong", {}, words), items.length ? h("ol", {}, items) : h("p", {}, none)];
}

/** @param {Error} error */
function refusal(error) {
  const fault = error instanceof HostError ? error.fault : error.message;
  return h("p", { class: "reason" }, withCode(fault));
}

/** By the task's past runs. @param {() => Plan & {modelId: string}} read @param {Host.Task} [task] */
export function costEstimate(read, task) {
  const element = h("small", { class: "estimate" });
  /** @param {ReturnType<typeof read>} plan */
  async function month({ crontab, timezone, until, modelId }) {
    const end = until ? await instantOf(until, timezone) : undefined;
    return call("usage.estimate", { crontab, timezone, taskId: task?.id, until: end, modelId });
  }
  const refresh = whenChanged(read, async (plan) => {
    // The schedule's own preview says what is wrong with it.
    render(element, plan.mode === "internal" && (await month(plan).then(describe, () => "")));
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
