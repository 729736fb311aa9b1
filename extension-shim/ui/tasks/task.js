// One task: what it is, its runs, what it has cost, and its files.

/** @import {Child} from "../lib/dom.js" */
import { removeButton } from "../lib/dialog.js";
import { div, h, render, withCode } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { dotted, duration, language, moment, t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { currentRoute, scriptRoute, taskRoute } from "../lib/routes.js";
import { button, clipped, emptyState, icon, notice, statement } from "../lib/widgets.js";
import { outsideLink } from "../results/answer.js";
import { filesCard } from "../results/files.js";
import { runsPanel } from "../results/runs.js";
import { seriesCard } from "../results/series.js";
import { usageCard } from "../results/usage.js";
import { stepList } from "../steps/sentence.js";
import { stoppedJob } from "../steps/stopped.js";
import { targetInWords } from "../watch/fields.js";
import { pickAgainButton, stoppedWatch } from "../watch/stopped.js";
import {
  limitInWords,
  nextRun,
  pauseSwitch,
  runControl,
  trouble,
  troubleButtons,
} from "./controls.js";
import { openTaskForm } from "./form.js";

/** @param {AbortSignal} signal */
export function taskView(signal) {
  const taskId = currentRoute().id;
  const about = div("stack");
  const panels = div("stack");
  /** @type {Host.Row} */
  let latest;
  const removed = new AbortController();
  const alive = AbortSignal.any([signal, removed.signal]);

  const below = div("pair");
  let shownKind = "";
  let replaced = new AbortController();

  /** They depend on the mode, which an edit can change. @param {Host.Task} task */
  function showCards(task) {
    const { mode, scriptId, steps } = task;
    replaced.abort();
    replaced = new AbortController();
    shownKind = kindOf(task);
    const shown = AbortSignal.any([alive, replaced.signal]);
    below.replaceChildren();
    if (mode === "internal") below.append(usageCard(shown, taskId));
    // A notice saves nothing, though its script or its steps may.
    if (mode !== "notice" || scriptId || steps) below.append(filesCard(shown, { taskId }));
  }

  live(async () => {
    /** @type {Host.Table} */
    const { rows } = await call("task.table", { taskId, language });
    if (alive.aborted) return;
    if (!rows.length) {
      removed.abort();
      render(panels);
      const back = h("a", { href: "#/tasks" }, t("allTasks"));
      return render(about, emptyState(t("taskGone"), t("taskGoneAdvice"), back));
    }
    const { task } = rows[0];
    document.title = `${task.name} · catcron`;
    latest = rows[0];
    const isStopped = (task.watch || task.steps) && task.lastRunStatus === "error";
    const doubt = isStopped && (await call("watch.doubt", { id: taskId }));
    const stopped =
      doubt && (doubt.step ? stoppedJob(task, doubt, doubt.step) : stoppedWatch(task, doubt));
    render(about, heading(latest), warnings(latest), stopped, facts(latest, !stopped));
    if (!panels.hasChildNodes()) {
      panels.append(
        seriesCard(alive, () => latest.task),
        runsPanel(alive, () => latest),
        below,
      );
    }
    if (kindOf(task) !== shownKind) showCards(task);
  }, alive);

  return div("stack", about, panels);
}

/** @param {Host.Task} task */
function kindOf({ mode, steps }) {
  return `${mode} ${Boolean(steps)}`;
}

/** @param {Host.Row} row */
function heading(row) {
  const { task } = row;
  const { symbol, label, work } = runControl(row);
  const runAndFollow = async () => {
    await work();
    location.hash = taskRoute(task.id);
  };
  const consequence = t(task.scriptId ? "removeTaskConsequence" : "removeOwnTaskConsequence");
  async function remove() {
    await call("task.remove", { id: task.id });
    location.hash = "#/tasks";
  }
  return div(
    "heading",
    pauseSwitch(task),
    h("h1", { title: task.name }, task.name),
    button(t("edit"), () => openTaskForm(task)),
    removeButton(task.name, consequence, remove),
    button([icon(symbol), label], runAndFollow, { class: "primary" }),
  );
}

/** @param {Host.Row} row */
function warnings({ task, failing, limitReason }) {
  const style = `notice trouble ${task.pausedReason ? "warn" : "bad"}`;
  return [
    (failing || task.pausedReason) &&
      statement(
        style,
        "trouble",
        withCode(trouble(task)),
        div("row", troubleButtons(task, !!failing)),
      ),
    limitReason && notice("warn", limitInWords(limitReason)),
  ];
}

/** @param {Host.Row} row @param {boolean} offersPicking */
function facts(row, offersPicking) {
  const { task } = row;
  const isInternal = task.mode === "internal";
  const isAhead = task.nextruntime !== undefined && !row.openStatus;
  const at = (/** @type {number | undefined} */ time) => !!time && moment(time, task.timezone);
  const skills = task.skills === "auto" ? t("allSkills") : task.skills?.join(", ");
  return h(
    "dl",
    { class: "card facts", "data-key": "facts" },
    fact(t("column_schedule"), h("span", { title: task.crontab }, row.schedule)),
    fact(t("timezone"), task.timezone),
    fact(t("column_next"), [nextRun(row), isAhead && [" ", h("small", {}, at(task.nextruntime))]]),
    fact(t("until"), at(task.until)),
    fact(t("jitterFact"), !!task.jitterSeconds && duration(task.jitterSeconds * 1000)),
    fact(t("retryFact"), retries(task.retry)),
    fact(t("tellMe"), audience(task)),
    fact(
      t("column_script"),
      row.scriptName && h("a", { href: scriptRoute(task.scriptId ?? "") }, clipped(row.scriptName)),
    ),
    fact(t("stepsTitle"), task.steps && stepList(task.steps)),
    fact(t("watchUrl"), task.watch?.url && outsideLink(task.watch.url, task.watch.url)),
    fact(
      t("watchPart"),
      task.watch && [watched(task.watch), " ", offersPicking && pickAgainButton(task, "chip")],
    ),
    fact(t("watchCondition"), task.watch && condition(task.watch)),
    isInternal
      ? [
          fact(t("model"), task.modelId ?? t("byDefault")),
          fact(t("skills"), skills),
          fact(t("mcpServers"), task.mcp?.join(", ")),
          fact(t(task.browserActs ? "actsOnHosts" : "browserHosts"), task.browserHosts?.join(", ")),
          fact(t("folder"), task.folder),
          fact(t("prompt"), task.prompt, "prompt"),
        ]
      : task.mode === "event" && fact(t("eachRun"), t("callsScript")),
    task.mode === "notice" &&
      !task.watch &&
      !task.steps &&
      fact(t("reminder"), task.prompt, "prompt"),
  );
}

/** @param {Host.Retry} [retry] */
function retries(retry) {
  return (
    !!retry?.times && t("retryInWords", retry.times, duration((retry.delaySeconds ?? 60) * 1000))
  );
}

/** @param {Host.Task} task */
function audience({ notify, deliver = [], notifyOn = "always" }) {
  const ways = [...(notify ? [t("byNotification")] : []), ...deliver];
  return ways.length > 0 && `${t(`notifyOn_${notifyOn}`)} · ${ways.join(", ")}`;
}

/** @param {Host.Watch} watch */
function watched({ selector, path, target }) {
  const code = selector ?? path ?? target?.selector;
  return code ? h("code", {}, code) : target ? targetInWords(target) : t("pickWhole");
}

/** @param {Host.Watch} watch */
function condition({ as: way = "text", when = {} }) {
  const limits = Object.entries(when).map(([key, value]) => t(`watchLimit_${key}`, value));
  return dotted(...limits) || (way !== "text" && t(`watchAny_${way}`));
}

/** @param {string} name @param {Child} value @param {string} [style] */
function fact(name, value, style) {
  const entry = { class: style, "data-key": name };
  return value && h("div", entry, h("dt", {}, name), h("dd", {}, value));
}
