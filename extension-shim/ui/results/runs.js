// A task's runs beside the one that is chosen: the one in the address, or else the newest.

import { div, h, render, withCode } from "../lib/dom.js";
import { call, unlessGone } from "../lib/host.js";
import { dotted, duration, moment, t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { costOfRun } from "../lib/money.js";
import { inWords } from "../lib/reasons.js";
import { currentRoute, taskRoute } from "../lib/routes.js";
import {
  clipped,
  emptyState,
  fold,
  muted,
  notice,
  quietButton,
  statusPill,
} from "../lib/widgets.js";
import { logLines } from "../scripts/log.js";
import { deliveries } from "../settings/channels.js";
import { stepList } from "../steps/sentence.js";
import { watchChange } from "../watch/change.js";
import { answer } from "./answer.js";
import { runQuestions } from "./questions.js";
import { transcript } from "./transcript.js";

const RUNS_AT_A_TIME = 30;

/** @param {AbortSignal} signal @param {() => Host.Row} currentRow */
export function runsPanel(signal, currentRow) {
  const list = div("card run-list");
  const detail = h("section", { class: "card stack run", "aria-label": t("chosenRun") });
  const panel = h("div");
  const both = div("runs", list, detail);
  const questions = runQuestions(signal);
  let limit = RUNS_AT_A_TIME;
  // A run that is settled never changes, and its transcript may be long.
  let settledId = "";

  const refresh = live(async () => {
    const { task } = currentRow();
    const runs = await call("task.listRuns", { id: task.id, limit }).catch(unlessGone);
    if (!runs?.length) return render(panel, emptyState(t("noRuns"), t("noRunsAdvice")));
    if (!both.parentNode) panel.replaceChildren(both);
    const id = currentRoute().runId ?? (runs.find(isOpen) ?? runs[0]).id;
    const items = runs.map((run) => item(task, run, run.id === id));
    const more = quietButton(t("olderRuns"), () => (limit += RUNS_AT_A_TIME));
    const title = t("runs");
    const scroller = h("ol", { "aria-label": title }, items);
    render(list, h("h2", {}, title), scroller, runs.length === limit && more);
    if (id === settledId) return;
    const found = await call("run.get", { id }).catch(unlessGone);
    const change = await call("watch.change", { id });
    settledId = found && mayChange(found.run) ? "" : id;
    render(
      detail,
      found ? report(currentRow(), found, change, questions(found.run)) : muted(t("runGone")),
    );
  }, signal);

  // Once a question is begun, a newer run must not take the place of the one that it is about.
  detail.addEventListener("input", () => {
    const runId = detail.querySelector(".questions")?.getAttribute("data-key") ?? undefined;
    history.replaceState(history.state, "", taskRoute(currentRow().task.id, runId));
  });
  addEventListener("hashchange", refresh, { signal });
  return panel;
}

/** @param {Host.Run} run */
function isOpen({ status }) {
  return status === "waiting" || status === "running";
}

/** @param {Host.Run} run */
function mayChange(run) {
  return isOpen(run) || run.deliveries?.some(({ status }) => status === "pending");
}

/** @param {Host.Task} task @param {Host.Run} run */
function when(task, run) {
  const time = run.starttime ?? run.scheduledAt ?? run.endtime;
  return time === undefined ? t("notStarted") : moment(time, task.timezone);
}

/** @param {Host.Task} task @param {Host.Run} run @param {boolean} isChosen */
function item(task, run, isChosen) {
  const remarks = dotted(
    run.attempt && t("attempt", run.attempt),
    run.quiet && t("quietRun"),
    run.deliveries?.some(({ status }) => status === "failed") && t("notAllSent"),
    run.error && inWords(run.reason ?? run.error),
  );
  const link = h(
    "a",
    { href: taskRoute(task.id, run.id), "aria-current": isChosen },
    h("time", {}, when(task, run)),
    statusPill(run.status),
    remarks && clipped(withCode(remarks), "muted"),
  );
  return h("li", { "data-key": run.id }, link);
}

/**
 * @param {Host.Row} row @param {Host.RunDetail} detail @param {Host.ShownChange | null} change
 * @param {HTMLElement | false} questions
 */
function report(row, { run, resultHtml, messages, log }, change, questions) {
  const { task } = row;
  // A notice's result is the change itself, in short.
  const hasAnswer = !(change && task.mode === "notice") && run.status !== "skipped";
  const title = h("h2", {}, when(task, run));
  return [
    h("header", { class: "row" }, title, statusPill(run.status), figures(task, run)),
    run.error && notice(run.status === "error" ? "bad" : "warn", inWords(run.reason ?? run.error)),
    isOpen(run) && muted(progress(row, run)),
    (run.noteReasons ?? run.notes)?.map((note) => muted(withCode(inWords(note)))),
    hasAnswer && outcome(run, resultHtml),
    change && watchChange(change),
    run.steps && stepsTaken(task, run, run.steps),
    log && task.scriptId && logLines(task.scriptId, log),
    deliveries(run),
    questions,
    messages.length > 0 && transcript(run, messages),
  ];
}

/** @param {Host.Task} task @param {Host.Run} run @param {Host.StepResult[]} results */
function stepsTaken({ steps = [], updatetime }, { starttime = 0, status }, results) {
  // The task may have had other steps then.
  const known = results.map((_, at) => (starttime >= updatetime ? steps[at] : undefined));
  const taken = fold("steps", t("stepsTitle"), stepList(known, results));
  taken.open = status === "error";
  return taken;
}

/** @param {Host.Row} row @param {Host.Run} run */
function progress({ task, waitsFor, retryAt }, run) {
  if (run.status === "running") return t(task.steps ? "progressSteps" : `progress_${task.mode}`);
  if (retryAt) return t("waitsToRetry", moment(retryAt, task.timezone));
  if (waitsFor === "browser") return t("waitsForBrowser");
  return t(waitsFor === "page" || waitsFor === "tools" ? "waitsForPage" : "waitsForTurn");
}

/** @param {Host.Run} run @param {string} [resultHtml] */
function outcome({ status, quiet, result, data }, resultHtml) {
  if (quiet) return muted(t("quietRunExplained"));
  if (data === undefined) {
    return resultHtml ? answer(resultHtml) : status === "success" && muted(t("noAnswer"));
  }
  const isRepeat = /^\s*(```|\{)/.test(result ?? "");
  const shown = h(
    "pre",
    { class: "run-data", tabindex: 0, "aria-label": t("runData") },
    JSON.stringify(data, null, 2),
  );
  return [resultHtml && !isRepeat && answer(resultHtml), shown];
}

/** @param {Host.Task} task @param {Host.Run} run */
function figures({ timezone }, { scheduledAt, starttime, endtime, usage, attempt }) {
  const cached = usage ? usage.cacheCreationInputTokens + usage.cacheReadInputTokens : 0;
  const line = dotted(
    scheduledAt === undefined ? t("byHand") : t("scheduledFor", moment(scheduledAt, timezone)),
    attempt && t("attempt", attempt),
    starttime && endtime && duration(endtime - starttime),
    usage && t("tokensInOut", usage.inputTokens, usage.outputTokens),
    cached && t("tokensCached", cached),
    costOfRun(usage),
  );
  return h("small", {}, line);
}
