// All that the task form has for a job: its steps, and a watch on the page that they leave.

import { div, render } from "../lib/dom.js";
import { checkbox, isChecked } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import * as fields from "../tasks/fields.js";
import { watchFields } from "../watch/fields.js";
import { stepsEditor } from "./editor.js";

/** @param {Partial<Host.Task> & Partial<Host.Draft>} given */
export function jobPart(given) {
  const watching = div("stack tight");
  /** @type {(() => Host.Watch | null) | undefined} */
  let readWatch;
  const editor = stepsEditor(given, { hasWatch: () => Boolean(readWatch?.()), takeWatch });

  /** @param {Host.Watch} watch */
  function takeWatch(watch) {
    const { element, read } = watchFields({ watch }, { isBrief: true, isAfterSteps: true });
    const onchange = () => {
      element.hidden = !isChecked(box);
      editor.show();
    };
    const box = checkbox(t("stepsWatch"), { checked: true, onchange });
    readWatch = () => (isChecked(box) ? read() : null);
    render(watching);
    watching.append(box, element);
  }

  if (given.steps && given.watch && !given.watch.url) takeWatch(given.watch);
  editor.show();
  const mend = fields.flag(given, "mend", t("mend"));
  const part = fields.optional({
    element: div("stack", editor.element, mend.element, watching),
    read: () => ({ ...editor.read(), ...mend.read(), ...(readWatch && { watch: readWatch() }) }),
  });
  return { ...part, saveSecrets: editor.saveSecrets, address: editor.address };
}
