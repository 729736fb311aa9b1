// What the first page offers while there is no task.

import { div, h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { button, icon, muted } from "../lib/widgets.js";
import { openTaskForm, PURPOSES } from "./form.js";

const ICONS = /** @type {const} */ ({ job: "record", watch: "eye", ask: "speech", remind: "bell" });

export function welcome() {
  const offers = PURPOSES.map((purpose) =>
    offer(ICONS[purpose], t(`purpose_${purpose}`), t(`offer_${purpose}`), () =>
      openTaskForm(undefined, purpose),
    ),
  );
  const script = offer("file", t("installAScript"), t("offer_script"), () => {
    location.hash = "#/scripts";
  });
  const intro = [h("h2", {}, t("noTasks")), muted(t("noTasksAdvice"))];
  return div("card empty", intro, div("offers", offers, script));
}

/** @param {Parameters<typeof icon>[0]} symbol @param {string} name @param {string} what @param {() => unknown} begin */
function offer(symbol, name, what, begin) {
  const label = [icon(symbol), h("strong", {}, name), h("small", {}, what)];
  return button(label, begin, { "aria-label": name, "aria-description": what });
}
