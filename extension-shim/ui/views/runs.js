// A task's runs beside the one that is chosen: the one in the address, or else the newest.

import { h, render } from "../lib/dom.js";
import { call, HostError } from "../lib/host.js";
import { duration, moment, t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { currentRoute, taskRoute } from "../lib/routes.js";
import { button, clipped, emptyState, muted, notice, statusPill } from "../lib/widgets.js";
import { answer } from "./answer.js";
import { deliveries } from "./channels.js";
import { transcript } from "./transcript.js";
import { watchChange } from "./watch-change.js";

const RUNS_AT_A_TIME = 30;

/** @param {AbortSignal} signal @param {Host.Task} task */
export function runsPanel(signal, task) {
  const list = h("div", { class: "card run-list" });
  const detail = h("section", { class: "card stack run", "aria-label": t("chosenRun") });
  const panel = h("div");
  const both = h("div", { class: "runs" }, list, detail);
  let limit = RUNS_AT_A_TIME;
  // A run that is settled never changes, and its transcript may be long.
  let settledId = "";

  const refresh = live(async () => {
    /** @type {Host.Run[] | undefined} */
    const runs = await unlessGone(call("task.listRuns", { id: task.id, limit }));
    if (!runs?.length) return render(panel, emptyState(t("noRuns"), t("noRunsAdvice")));
    if (!both.parentNode) panel.replaceChildren(both);
    const id = currentRoute().runId ?? (runs.find(isOpen) ?? runs[0]).id;
    const items = runs.map((run) => item(task, run, run.id === id));
    const more = button(t("olderRuns"), () => (limit += RUNS_AT_A_TIME), { class: "quiet" });
    const title = t("runs");
    const scroller = h("ol", { "aria-label": title }, items);
    render(list, h("h2", {}, title), scroller, runs.length === limit && more);
    if (id === settledId) return;
    /** @type {Host.RunDetail | undefined} */
    const found = await unlessGone(call("run.get", { id }));
    settledId = found && mayChange(found.run) ? "" : id;
    const change = await call("watch.change", { id });
    render(detail, found ? report(task, found, change) : muted(t("runGone")));
  }, signal);

  addEventListener("hashchange", refresh, { signal });
  return panel;
}

/** @param {Promise<any>} request */
async function unlessGone(request) {
  try {
    return await request;
  } catch (error) {
    if (!(error instanceof HostError && error.code === "notFound")) throw error;
  }
}

/** @param {Host.Run} run */
function isOpen({ status }) {
  return status === "waiting" || status === "running";
}

/** @param {Host.Run} run */
function mayChange(run) {
  return isOpen(run) || run.deliveries?.some(({ status }) => status === "pending");
}

/** @param {Host.Run} run */
function when(run) {
  const time = run.starttime ?? run.scheduledAt ?? run.endtime;
  return time === undefined ? t("notStarted") : moment(time);
}

/** @param {Host.Task} task @param {Host.Run} run @param {boolean} isChosen */
function item(task, run, isChosen) {
  const link = h(
    "a",
    { href: taskRoute(task.id, run.id), "aria-current": isChosen },
    h("time", {}, when(run)),
    statusPill(run.status),
    run.error && clipped(run.error, "muted"),
  );
  return h("li", { "data-key": run.id }, link);
}

/** @param {Host.Task} task @param {Host.RunDetail} detail @param {Host.ShownChange | null} change */
function report(task, { run, resultHtml, messages }, change) {
  // A notice's result is the change itself, in short.
  const hasAnswer = !(change && task.mode === "notice");
  const progress = t(`progress_${task.mode}_${run.status === "waiting" ? "waiting" : "running"}`);
  return [
    h("header", { class: "row" }, h("h2", {}, when(run)), statusPill(run.status), figures(run)),
    run.error && notice(run.status === "error" ? "bad" : "warn", run.error),
    isOpen(run) && muted(progress),
    hasAnswer &&
      (resultHtml ? answer(resultHtml) : run.status === "success" && muted(t("noAnswer"))),
    change && watchChange(change),
    deliveries(run),
    messages.length > 0 && transcript(run, messages),
  ];
}

/** @param {Host.Run} run */
function figures({ scheduledAt, starttime, endtime, usage }) {
  const cached = usage ? usage.cacheCreationInputTokens + usage.cacheReadInputTokens : 0;
  const parts = [
    scheduledAt === undefined ? t("byHand") : t("scheduledFor", moment(scheduledAt)),
    starttime && endtime && duration(endtime - starttime),
    usage && t("tokensInOut", usage.inputTokens, usage.outputTokens),
    cached && t("tokensCached", cached),
  ];
  return h("small", {}, parts.filter(Boolean).join(" · "));
}
