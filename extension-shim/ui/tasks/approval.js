// What an assistant asks for its task, and the user's approval of it.

import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { language, t } from "../lib/i18n.js";
import { exposureNotice } from "./exposure.js";
import { facts } from "./facts.js";

/** It shows the task as it is now, and approves nothing later. @param {string} taskId */
export async function askApproval(taskId) {
  /** @type {Host.Table} */
  const { rows } = await call("task.table", { taskId, language });
  const { task } = rows[0];
  const powers = task.needsApproval?.map((power) => h("li", {}, t(`power_${power}`)));
  ask({
    title: t("approveTitle", task.name),
    verb: t("approve"),
    body: [
      h("p", {}, t("approveIntro", task.assistant ?? "")),
      h("ul", {}, powers),
      facts(rows[0], false),
      exposureNotice(await call("task.exposure", { options: task })),
    ],
    submit: () =>
      call("task.update", { id: taskId, changes: { enabled: true }, seen: task.updatetime }),
  });
}
