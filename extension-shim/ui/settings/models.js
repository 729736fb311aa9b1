// The default model and its key, and the models that the user has configured.

import { confirmDanger, show } from "../lib/dialog.js";
import { div, h, render } from "../lib/dom.js";
import { action, toast } from "../lib/feedback.js";
import { suggestions } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { dotted, duration, t } from "../lib/i18n.js";
import { live, oneAtATime } from "../lib/live.js";
import { inWords } from "../lib/reasons.js";
import {
  button,
  card,
  clipped,
  icon,
  iconButton,
  muted,
  notice,
  quietButton,
} from "../lib/widgets.js";
import { keyForm, keyStatus } from "./key.js";
import { openModelForm } from "./model-form.js";

/** @param {AbortSignal} signal */
export function modelCards(signal) {
  const choice = h("div");
  const list = div("stack tight");
  const key = keyPanel();
  let keyIsFor = "unknown";

  live(async () => {
    /** @type {Host.Models} */
    const known = await call("model.list");
    const rows = known.models.map((model) => modelRow(model, key.refresh));
    render(choice, defaultForm(known));
    const listed = rows.length ? h("ul", { class: "models" }, rows) : muted(t("noModels"));
    const add = button([icon("plus"), t("addModel")], () => openModelForm(key.refresh));
    render(list, listed, h("div", {}, add));
    const model = JSON.stringify(
      known.models.find(({ id }) => id === known.default) ?? known.default,
    );
    if (model !== keyIsFor) key.refresh();
    keyIsFor = model;
  }, signal);

  return [card(t("defaultModel"), choice, key.element), card(t("otherModels"), list)];
}

/** @param {string} [modelId] @param {() => unknown} [changed] */
function keyPanel(modelId, changed) {
  const element = div("stack tight", muted(t("checking")));
  const refresh = oneAtATime(async () => {
    const afterChange = () => Promise.all([refresh(), changed?.()]);
    render(element, keyForm(await keyStatus(modelId), afterChange));
  });
  return { element, refresh };
}

/** @param {Host.Models} known */
function defaultForm(known) {
  const onsubmit = action(async (form) => {
    await call("model.setDefault", { id: typedId(form) });
    toast(t("saved"));
  });
  const test = action(({ form }) => form.reportValidity() && testModel(typedId(form)));
  const named = { name: "id", "aria-label": t("defaultModel"), list: "model-ids" };
  const ids = suggestions(known.models.map(({ id }) => id));
  return h(
    "form",
    { class: "row entry", onsubmit, "data-key": known.default },
    h("input", { ...named, value: known.default, required: true, spellcheck: "false" }),
    h("datalist", { id: "model-ids" }, ids),
    h("button", {}, t("setDefault")),
    h("button", { type: "button", onclick: test }, t("test")),
  );
}

/** @param {HTMLFormElement} form */
function typedId(form) {
  return String(new FormData(form).get("id")).trim();
}

/**
 * Models at one address share a key, hence `keyChanged`.
 * @param {Host.ModelEntry} model @param {() => unknown} keyChanged
 */
function modelRow(model, keyChanged) {
  const { id } = model;
  const showKey = () => {
    const { element, refresh } = keyPanel(id, keyChanged);
    show(t("keyFor", id), element);
    refresh();
  };
  return h(
    "li",
    { "data-key": id },
    h("code", {}, id),
    clipped(dotted(model.name, model.baseUrl), "muted"),
    quietButton(t("test"), () => testModel(id)),
    quietButton(t("apiKey"), showKey),
    quietButton(t("edit"), () => openModelForm(keyChanged, model)),
    iconButton("trash", t("removeLabel", id), () => removeModel(id)),
  );
}

/** @param {string} id */
async function removeModel(id) {
  const { tasks, address = "", losesKey, newDefault } = await call("model.review", { id });
  const consequences = [
    newDefault ? t("defaultBecomes", newDefault) : newDefault === "" && t("defaultBecomesNone"),
    !newDefault && t("removeModelConsequence", tasks),
    losesKey && t("modelLosesKey", address),
  ];
  confirmDanger(t("removeNamed", id), consequences, () => call("model.remove", { id }));
}

/** @param {string} modelId */
async function testModel(modelId) {
  const verdict = h("div", { class: "stack tight", role: "status" }, muted(t("testingModel")));
  show(t("testOf", modelId), verdict);
  try {
    const { address, milliseconds, usage, problem, reason, notes } = await call("model.test", {
      modelId,
    });
    render(
      verdict,
      problem
        ? notice("bad", inWords(reason ?? problem))
        : h("p", {}, t("modelWorks", address, duration(milliseconds))),
      notes?.map((note) => muted(inWords(note))),
      !problem && usage.cost === undefined && muted(t("modelUnpriced")),
    );
  } catch (error) {
    render(verdict, notice("bad", /** @type {Error} */ (error).message));
  }
}
