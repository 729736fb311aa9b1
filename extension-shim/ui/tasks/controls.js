// What the table and a task's own page both show of a task.

import { h } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { fromNow, t } from "../lib/i18n.js";
import { inWords } from "../lib/reasons.js";
import { chip, relativeTime, statusPill, toggle } from "../lib/widgets.js";
import { shapeOf } from "./schedule-shapes.js";

/** @param {Host.Task} task */
export function pauseSwitch({ id, name, enabled }) {
  return toggle(t("enabledLabel", name), enabled, (on) =>
    call("task.update", { id, changes: { enabled: on } }),
  );
}

/** One button both starts and cancels, so it keeps the focus as a run goes by. @param {Host.Row} row */
export function runControl({ task: { id }, openStatus }) {
  return /** @type {const} */ ({
    symbol: openStatus ? "stop" : "play",
    label: t(openStatus ? "cancelRun" : "runNow"),
    work: () => call(openStatus ? "task.cancel" : "task.runNow", { id }),
  });
}

/** @param {Host.Row} row */
export function nextRun({ task, openStatus, retryAt, scriptDisabled }) {
  if (retryAt) return h("span", { class: "pill waiting" }, t("retryIn", fromNow(retryAt)));
  if (openStatus) return statusPill(openStatus);
  if (task.nextruntime) return relativeTime(task.nextruntime);
  if (task.pausedReason) return h("span", { class: "pill warn" }, t("paused"));
  const stopped = scriptDisabled ? t("scriptDisabled") : !task.enabled && t("paused");
  const isManual = shapeOf(task.crontab).kind === "manual";
  return h("span", { class: "muted" }, stopped || t(isManual ? "onlyByHand" : "scheduleEnded"));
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
export function troubleButtons({ id, name, pausedReason }, isFailing = true) {
  const resume = () => call("task.update", { id, changes: { enabled: true } });
  const label = { "aria-label": `${t("dismiss")}: ${name}`, title: t("dismissHint") };
  return [
    !!pausedReason && chip(t("resume"), resume, { "aria-label": `${t("resume")}: ${name}` }),
    isFailing && chip(t("dismiss"), () => call("task.dismiss", { id }), label),
  ];
}
