// One task: what it is, its runs, what it has cost, and its files.

import { removeButton } from "../lib/dialog.js";
import { div, h, render, withCode } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { language, t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { currentRoute, taskRoute } from "../lib/routes.js";
import { button, emptyState, icon, notice, statement } from "../lib/widgets.js";
import { filesCard } from "../results/files.js";
import { runsPanel } from "../results/runs.js";
import { seriesCard } from "../results/series.js";
import { usageCard } from "../results/usage.js";
import { stoppedJob } from "../steps/stopped.js";
import { stoppedWatch } from "../watch/stopped.js";
import { limitInWords, pauseSwitch, runControl, trouble, troubleButtons } from "./controls.js";
import { facts } from "./facts.js";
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
