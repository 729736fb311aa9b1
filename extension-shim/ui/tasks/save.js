// Sending a form's task to the engine, and telling the user what came of it.

import { toast } from "../lib/feedback.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { inWords } from "../lib/reasons.js";

/**
 * @param {Record<string, any>} options
 * @param {boolean} runsAtOnce So that a watch's changes count from now, and not from its first slot.
 */
export async function createTask(options, runsAtOnce) {
  const asked = Date.now();
  const task = await call("task.create", options);
  warn(task);
  if (task.createtime < asked) toast(t("taskExists"), "warn");
  else if (runsAtOnce) await call("task.runNow", { id: task.id });
  return task;
}

/** @param {string} id @param {Record<string, unknown>} changes */
export async function updateTask(id, changes) {
  warn(await call("task.update", { id, changes }));
}

/** @param {Host.CheckedTask} task */
function warn({ warningReasons }) {
  if (warningReasons) toast(warningReasons.map(inWords).join("\n"), "warn");
}
