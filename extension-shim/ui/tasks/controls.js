// What the table and a task's own page both show of a task.

import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { inWords } from "../lib/reasons.js";
import { chip, toggle } from "../lib/widgets.js";
import { askApproval } from "./approval.js";

/** @param {Host.Task} task */
export function pauseSwitch(task) {
  const { id, name, enabled } = task;
  return toggle(t("enabledLabel", name), enabled, (on) =>
    on ? resume(task) : call("task.update", { id, changes: { enabled: false } }),
  );
}

/** An assistant may have changed its task since this page was drawn. @param {Host.Task} task */
function resume({ id, assistant, needsApproval, updatetime }) {
  if (needsApproval) return askApproval(id);
  const seen = assistant ? updatetime : undefined;
  return call("task.update", { id, changes: { enabled: true }, seen });
}

/** One button both starts and cancels, so it keeps the focus as a run goes by. @param {Host.Row} row */
export function runControl({ task: { id }, openStatus }) {
  return /** @type {const} */ ({
    symbol: openStatus ? "stop" : "play",
    label: t(openStatus ? "cancelRun" : "runNow"),
    work: () => call(openStatus ? "task.cancel" : "task.runNow", { id }),
  });
}

/** Why a task is in Failing. @param {Host.Task} task */
export function trouble(task) {
  if (task.pausedReason) return inWords(task.pausedBecause ?? task.pausedReason);
  return task.overdueSince ? t("overdue") : inWords(task.lastRunReason ?? task.lastRunError ?? "");
}

/** @param {Host.Reason} reason */
export function limitInWords(reason) {
  return t("limitSpent", inWords(reason));
}

/** @param {Host.Task} task @param {boolean} [isFailing] */
export function troubleButtons(task, isFailing = true) {
  const { id, name, pausedReason } = task;
  const verb = t(task.needsApproval ? "review" : "resume");
  const label = { "aria-label": `${t("dismiss")}: ${name}`, title: t("dismissHint") };
  return [
    !!pausedReason && chip(verb, () => resume(task), { "aria-label": `${verb}: ${name}` }),
    isFailing && chip(t("dismiss"), () => call("task.dismiss", { id }), label),
  ];
}
