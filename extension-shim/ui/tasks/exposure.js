// The warning that a model can both read what is private and send it anywhere. The host decides it.

import { h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { language, t } from "../lib/i18n.js";
import { whenChanged } from "../lib/live.js";
import { notice } from "../lib/widgets.js";

/** @param {Host.Exposure | null | undefined} exposure */
export function exposureNotice(exposure) {
  if (!exposure) return null;
  const either = new Intl.ListFormat(language, { type: "disjunction" });
  const reads = either.format(exposure.reads.map((way) => t(`reads_${way}`)));
  const sends = either.format(exposure.sends.map((way) => t(`sends_${way}`)));
  return notice("warn", t("exposure", reads, sends));
}

/** For a form. @param {() => Partial<Host.Task>} read The task as it stands there. */
export function exposureWarning(read) {
  const element = h("div", { class: "form-warning", "aria-live": "polite", hidden: true });
  const refresh = whenChanged(
    () => powersOf(read()),
    async (options) => {
      const exposure = await call("task.exposure", { options });
      element.hidden = !exposure;
      render(element, exposureNotice(exposure));
    },
  );
  // A field that cannot be read yet has its own message, when the form is sent.
  return { element, refresh: () => refresh().catch(() => {}) };
}

/** @param {Partial<Host.Task>} task @returns {Host.Powers} */
function powersOf(task) {
  const { mode, scriptId, skills, mcp, tools, browserHosts, browserActs, folder } = task;
  const watch = task.watch && { browser: task.watch.browser };
  const steps = task.steps?.map(() => ({}));
  return { mode, scriptId, watch, steps, skills, mcp, tools, browserHosts, browserActs, folder };
}
