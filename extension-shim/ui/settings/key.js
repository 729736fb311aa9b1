// A model's API key. It goes to the keyring and never comes back to the page.

import { confirmDanger } from "../lib/dialog.js";
import { h, render } from "../lib/dom.js";
import { action, toast } from "../lib/feedback.js";
import { secretInput } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { whenChanged } from "../lib/live.js";
import { inWords } from "../lib/reasons.js";
import { button, muted, notice } from "../lib/widgets.js";

/**
 * Asking starts a process, so a view asks when it has cause to, not at each change.
 * @param {string} [modelId]
 * @returns {Promise<Host.KeyStatus>}
 */
export async function keyStatus(modelId) {
  try {
    return await call("key.status", { modelId });
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    return { source: "none", model: "", address: "", needsKey: true, error: message };
  }
}

/** @param {Host.KeyStatus} status */
export function isReady({ source, needsKey }) {
  return source !== "none" || !needsKey;
}

/** For a form. @param {() => string | false} readModel Empty for the default, and false for none. */
export function missingKey(readModel) {
  const element = h("div", { role: "status", hidden: true });
  async function check() {
    const modelId = readModel();
    const status = modelId !== false && (await keyStatus(modelId || undefined));
    // A model that does not exist is refused by its own field.
    const isMissing = status !== false && !!status.model && !isReady(status);
    // In another tab, so that the form is kept.
    const settings = h("a", { href: "#/settings", target: "_blank" }, t("addKeyInSettings"));
    element.hidden = !isMissing;
    render(element, isMissing && notice("warn", t("taskNeedsKey", status.model), " ", settings));
  }
  addEventListener("focus", () => element.isConnected && !element.hidden && check());
  return { element, refresh: whenChanged(readModel, check) };
}

/** @param {Host.KeyStatus} status */
export function keyInWords({ source, needsKey, address, model, variable = "", shared }) {
  if (shared) return t("keyShared", model);
  const words = needsKey || source !== "none" ? `key_${source}` : "keyOptional";
  return model && t(words, model, address, variable);
}

/** It acts on the model that the status is about. @param {Host.KeyStatus} status @param {() => unknown} changed */
export function keyForm(status, changed) {
  const { modelId } = status;
  const onsubmit = action(async (form) => {
    await call("key.set", { key: String(new FormData(form).get("key")), modelId });
    form.reset();
    toast(t("keySaved"));
    await changed();
  });
  const remove = () =>
    confirmDanger(t("removeKeyFor", status.address), t("removeKeyConsequence"), async () => {
      await call("key.remove", { modelId });
      await changed();
    });
  const named = { placeholder: t("apiKey"), "aria-label": t("apiKey") };
  return [
    muted(keyInWords(status)),
    status.error && notice("warn", inWords(status.reason ?? status.error)),
    status.environmentOnly && muted(t("keyEnvironmentOnly")),
    status.address &&
      !status.environmentOnly &&
      h(
        "form",
        { class: "row entry", onsubmit, "data-key": `${modelId} ${status.address}` },
        secretInput({ name: "key", required: true, ...named }),
        h("button", {}, t("saveKey")),
        status.source === "keyring" && !status.shared && button(t("removeKey"), remove),
      ),
  ];
}
