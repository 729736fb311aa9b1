// Sending a form's task to the engine, and telling the user what came of it.

import { toast } from "../lib/feedback.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { inWords } from "../lib/reasons.js";

/** @param {Record<string, any>} options */
export async function createTask(options) {
  const asked = Date.now();
  const task = await call("task.create", options);
  warn(task);
  if (task.createtime < asked) toast(t("taskExists"), "warn");
  else await takeBaseline(task);
  return task;
}

/** @param {string} id @param {Record<string, unknown>} changes */
export async function updateTask(id, changes) {
  const task = await call("task.update", { id, changes });
  warn(task);
  if (changes.watch) await takeBaseline(task);
}

/** So that a watch's changes count from now, and not from its next slot. @param {Host.Task} task */
async function takeBaseline({ id, watch, steps, enabled }) {
  // Steps may have effects, so they wait for their time.
  if (watch && enabled && !steps) await call("task.runNow", { id });
}

/** @param {Host.CheckedTask} task */
function warn({ warningReasons }) {
  if (warningReasons) toast(warningReasons.map(inWords).join("\n"), "warn");
}
