// A task's runs beside the one that is chosen: the one in the address, or else its last news.

import { div, h, render, withCode } from "../lib/dom.js";
import { call, unlessGone } from "../lib/host.js";
import { dotted, duration, moment, t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { costOfRun } from "../lib/money.js";
import { inWords } from "../lib/reasons.js";
import { currentRoute, taskRoute } from "../lib/routes.js";
import { emptyState, fold, muted, notice, statusPill } from "../lib/widgets.js";
import { logLines } from "../scripts/log.js";
import { deliveries } from "../settings/channels.js";
import { stepsOffer } from "../steps/from-run.js";
import { stepList } from "../steps/sentence.js";
import { watchChange } from "../watch/change.js";
import { answer } from "./answer.js";
import { runFiles } from "./files.js";
import { runQuestions } from "./questions.js";
import { readingMarks } from "./reading.js";
import { runList, when } from "./run-list.js";
import { transcript } from "./transcript.js";

const TICK_MS = 1000;

/** @param {AbortSignal} signal @param {() => Host.Row} currentRow */
export function runsPanel(signal, currentRow) {
  const list = runList(() => refresh());
  const detail = h("section", { class: "card stack run", "aria-label": t("chosenRun") });
  const panel = h("div");
  const both = div("runs", list.element, detail);
  const questions = runQuestions(signal);
  const watchForReading = readingMarks(signal);
  const openedAt = Date.now();
  let hasWaited = false;
  // A run that is settled never changes, and its transcript may be long.
  let settledId = "";
  /** @type {Host.Run | undefined} */
  let shown;

  /** What the user is waiting for, or else the last news. @param {Host.Task} task */
  async function usualRun({ id: taskId, watch }) {
    const newest = (/** @type {boolean} */ news, /** @type {number} */ limit) =>
      call("run.list", { taskId, news, limit }).catch(unlessGone);
    const [runs = [], [news] = []] = await Promise.all([newest(false, 5), newest(true, 1)]);
    const awaited = runs.find((run) => {
      const isByHand = run.scheduledAt === undefined;
      // A watch's look takes a moment, and seldom finds anything.
      if (isOpen(run)) return isByHand || !watch || !news;
      return isByHand && (run.endtime ?? 0) > Math.max(openedAt, news?.endtime ?? 0);
    });
    hasWaited ||= !!awaited;
    list.suggest(watch && news && !hasWaited ? "news" : "all");
    return awaited ?? news ?? runs[0];
  }

  const refresh = live(async () => {
    const { task } = currentRow();
    const usual = await usualRun(task);
    if (!usual) return render(panel, emptyState(t("noRuns"), t("noRunsAdvice")));
    const runs = await list.load(task.id);
    if (!both.parentNode) panel.replaceChildren(both);
    const { id } = (list.isSifted() && runs[0]) || usual;
    await showRun(task, runs, currentRoute().runId ?? id);
  }, signal);

  /** @param {Host.Task} task @param {Host.ListedRun[]} runs @param {string} id */
  async function showRun(task, runs, id) {
    list.show(task, runs, id);
    if (id === settledId) return;
    const found = await call("run.get", { id }).catch(unlessGone);
    const change = await call("watch.change", { id });
    settledId = found && mayChange(found.run) ? "" : id;
    shown = found ? found.run : undefined;
    render(
      detail,
      found ? report(currentRow(), found, change, questions(found.run)) : muted(t("runGone")),
    );
    if (shown?.endtime) watchForReading(detail, [id]);
  }

  const ticker = setInterval(() => {
    const line = detail.querySelector(".progress");
    if (line && shown) render(line, withCode(progress(currentRow(), shown)));
  }, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(ticker));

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

/**
 * @param {Host.Row} row @param {Host.RunDetail} detail @param {Host.ShownChange | null} change
 * @param {HTMLElement | false} questions
 */
function report(row, { run, resultHtml, messages, log, hasTrail }, change, questions) {
  const { task } = row;
  // A notice's result is the change itself, in short.
  const hasAnswer = !(change && task.mode === "notice") && run.status !== "skipped";
  const title = h("h2", {}, when(task, run));
  // The last one is in the line of progress while it holds the run up.
  const notes = (run.noteReasons ?? run.notes)?.slice(0, run.heldBy ? -1 : undefined);
  return [
    h("header", { class: "row" }, title, statusPill(run.status), figures(task, run)),
    run.error && notice(run.status === "error" ? "bad" : "warn", inWords(run.reason ?? run.error)),
    isOpen(run) && h("p", { class: "progress" }, withCode(progress(row, run))),
    notes?.map((note) => muted(withCode(inWords(note)))),
    hasAnswer && outcome(run, resultHtml),
    hasTrail && run.status === "success" && stepsOffer(task, run),
    change && watchChange(change),
    (run.files || run.written) && runFiles(task.id, [...(run.files ?? []), ...(run.written ?? [])]),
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
  if (run.status === "running") {
    const doing = t(task.steps ? "progressSteps" : `progress_${task.mode}`);
    const seconds = Math.max(1, Math.round((Date.now() - (run.starttime ?? 0)) / 1000));
    const time = t("timeSoFar", duration(seconds * 1000), duration(task.timeoutSeconds * 1000));
    return `${run.heldBy ? inWords(run.heldBy) : doing} ${time}`;
  }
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
