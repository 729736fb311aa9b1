// At the top of a new task's form: one sentence, from which the model fills the form in.

import { div, h } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { button } from "../lib/widgets.js";

/** It shows only if the default model can be asked. @param {(draft: Host.TaskDraft, said: string) => void} take @param {string} [said] */
export function sentenceField(take, said) {
  const words = { placeholder: t("sayHint"), "aria-label": t("say") };
  const input = h("input", { ...words, value: said, maxlength: 2000 });
  const go = button(t("sayButton"), async () => {
    if (input.value.trim()) take(await call("task.draft", { text: input.value }), input.value);
    else input.focus();
  });
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    go.click();
  };
  const element = div("row sentence", input, go);
  element.hidden = !said;
  call("key.status").then(
    (/** @type {Host.KeyStatus} */ key) => (element.hidden = key.needsKey && key.source === "none"),
    () => {},
  );
  return element;
}
