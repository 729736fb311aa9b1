// The offer to repeat a model's run as steps.

import { div, h } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { button } from "../lib/widgets.js";
import { openTaskForm } from "../tasks/form.js";

/** @param {Host.Task} task @param {Host.Run} run */
export function stepsOffer(task, run) {
  async function open() {
    /** @type {Host.Draft} */
    const made = await call("run.toSteps", { id: run.id });
    const draft = { ...made, ...made.kept };
    const choices = made.tookJudgement ? [t("toStepsChoices")] : [];
    const advice = [...choices, t("toStepsPauses")];
    const onSaved = () => call("task.update", { id: task.id, changes: { enabled: false } });
    openTaskForm(undefined, "job", { draft, advice, onSaved });
  }
  return div("row", button(t("toSteps"), open), h("small", {}, t("toStepsHint")));
}
