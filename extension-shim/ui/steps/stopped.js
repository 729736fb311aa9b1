// A job that has stopped at a step: the page as it was then, and what the step may have meant.

import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { button, card } from "../lib/widgets.js";
import { openTaskForm } from "../tasks/form.js";
import { candidateChoice } from "../watch/stopped.js";
import { sentence } from "./sentence.js";

/** @param {Host.Task} task @param {Host.Doubt} doubt @param {number[]} path */
export function stoppedJob(task, doubt, path) {
  const step = path.reduce((/** @type {any} */ holder, at) => holder?.steps?.[at], task);
  /** @param {Host.Target} target */
  async function use(target) {
    await call("steps.mend", { id: task.id, step: path, target });
    toast(t("stepMended"));
  }
  const edit = h(
    "div",
    {},
    button(t("stepsEdit"), () => openTaskForm(task)),
  );
  const title = t("stepStopped", path.map((at) => at + 1).join("."));
  const words = h("p", { class: "step" }, h("span", { class: "words" }, step && sentence(step)));
  return card(title, candidateChoice(doubt, use, { before: words, after: edit }));
}
