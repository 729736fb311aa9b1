// What the table and a task's own page both show of a task.

import { h } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { relativeTime, statusPill, toggle } from "../lib/widgets.js";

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
export function nextRun({ task, openStatus, scriptDisabled }) {
  if (openStatus) return statusPill(openStatus);
  if (task.nextruntime) return relativeTime(task.nextruntime);
  return h("span", { class: "muted" }, t(scriptDisabled ? "scriptDisabled" : "paused"));
}
