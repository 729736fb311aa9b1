// Where a recording that has just ended waits until it is saved.

import { div } from "../lib/dom.js";
import { complain } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { button, emptyState } from "../lib/widgets.js";
import { openTaskForm } from "../tasks/form.js";

export function recordedView() {
  async function open() {
    const { draft } = await chrome.storage.session.get("draft");
    if (!draft) return location.replace("#/tasks");
    const forget = () => chrome.storage.session.remove("draft");
    openTaskForm(undefined, "job", { draft: /** @type {Host.Draft} */ (draft), onSaved: forget });
  }
  open().catch(complain);
  return div("stack", emptyState(t("recordedTitle"), t("recordedAdvice"), button(t("edit"), open)));
}
