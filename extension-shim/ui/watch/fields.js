// The fields of a task's `watch`, for any form.

import { div } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { fold } from "../lib/widgets.js";
import * as fields from "../tasks/fields.js";

/** @param {Partial<Host.Task>} task @param {boolean} [isBrief] Fold what few watches need. */
export function watchFields(task, isBrief = false) {
  const ways = { "": t("byDefault"), true: t("watchInBrowser"), false: t("watchByFetch") };
  const seconds = { min: 0, max: 120, placeholder: "0" };
  const css = { class: "code", autocomplete: "off", placeholder: t("pickWhole") };
  const rare = [
    fields.lines(task, "watch.ignore", t("watchIgnore")),
    fields.pair(
      fields.entry(fields.choice(task, "watch.browser", ways), t("watchWay"), JSON.parse),
      fields.figure(task, "watch.delaySeconds", t("watchDelay"), seconds),
    ),
  ];
  const all = fields.joined(div("stack tight watch-fields"), [
    fields.text(task, "watch.url", t("watchUrl"), { autocomplete: "off", hint: t("watchHint") }),
    fields.text(task, "watch.selector", t("watchSelector"), css),
    ...(isBrief ? [fields.joined(fold("rare", t("moreOptions")), rare)] : rare),
  ]);
  /** Null if no page is named. @returns {Host.Watch | null} */
  function read() {
    const keys = fields.keysOf(all);
    return keys?.url || keys?.selector ? { url: "", ...keys } : null;
  }
  return { element: all.element, read };
}
