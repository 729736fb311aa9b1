// When a task runs next, or why it does not.

import { h } from "../lib/dom.js";
import { fromNow, t } from "../lib/i18n.js";
import { relativeTime, statusPill } from "../lib/widgets.js";
import { shapeOf } from "./schedule-shapes.js";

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
