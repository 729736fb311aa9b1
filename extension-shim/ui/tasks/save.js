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

/**
 * Only what the user touched is sent. So an option that the form does not show stays, and so does
 * a change made elsewhere while the form was open.
 * @param {string} id @param {Record<string, unknown>} before @param {Record<string, unknown>} after
 */
export async function updateTask(id, before, after) {
  const touched = Object.entries(after).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
  );
  warn(await call("task.update", { id, changes: Object.fromEntries(touched) }));
}

/** @param {Host.CheckedTask} task */
function warn({ warningReasons }) {
  if (warningReasons) toast(warningReasons.map(inWords).join("\n"), "warn");
}
