// The default model and its key, and the models that the user has configured.

import { ask, confirmRemoval, show } from "../lib/dialog.js";
import { h, render } from "../lib/dom.js";
import { action, toast } from "../lib/feedback.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { live, oneAtATime } from "../lib/live.js";
import { button, card, clipped, field, icon, iconButton, muted } from "../lib/widgets.js";
import { keyForm, keyStatus } from "./key.js";

/** @param {AbortSignal} signal */
export function modelCards(signal) {
  const choice = h("div");
  const list = h("div", { class: "stack tight" });
  const key = keyPanel();
  let keyIsFor = "";

  live(async () => {
    /** @type {Host.Models} */
    const known = await call("model.list");
    const rows = known.models.map((model) => modelRow(model, key.refresh));
    render(choice, defaultForm(known));
    render(
      list,
      rows.length ? h("ul", { class: "models" }, rows) : muted(t("noModels")),
      h(
        "div",
        {},
        button([icon("plus"), t("addModel")], () => openModelForm()),
      ),
    );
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
  const element = h("div", { class: "stack tight" }, muted(t("checking")));
  const refresh = oneAtATime(async () => {
    const afterChange = () => Promise.all([refresh(), changed?.()]);
    render(element, keyForm(await keyStatus(modelId), afterChange, modelId));
  });
  return { element, refresh };
}

/** @param {Host.Models} known */
function defaultForm(known) {
  const onsubmit = action(async (form) => {
    await call("model.setDefault", { id: String(new FormData(form).get("id")).trim() });
    toast(t("saved"));
  });
  const named = { name: "id", "aria-label": t("defaultModel"), list: "model-ids" };
  const ids = known.models.map(({ id }) => h("option", { value: id }));
  return h(
    "form",
    { class: "row entry", onsubmit, "data-key": known.default },
    h("input", { ...named, value: known.default, required: true, spellcheck: "false" }),
    h("datalist", { id: "model-ids" }, ids),
    h("button", {}, t("setDefault")),
  );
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
  const remove = () =>
    confirmRemoval(t("removeNamed", id), t("removeModelConsequence"), () =>
      call("model.remove", { id }),
    );
  return h(
    "li",
    { "data-key": id },
    h("code", {}, id),
    clipped([model.name, model.baseUrl].filter(Boolean).join(" · "), "muted"),
    button(t("apiKey"), showKey, { class: "quiet" }),
    button(t("edit"), () => openModelForm(model), { class: "quiet" }),
    iconButton("trash", t("removeLabel", id), remove),
  );
}

/** @param {Host.ModelEntry} [model] */
function openModelForm(model) {
  const input = (/** @type {keyof Host.ModelEntry} */ name, more = {}) =>
    h("input", { name, value: model?.[name], spellcheck: "false", ...more });
  ask({
    title: t(model ? "editModel" : "addModel"),
    verb: t("save"),
    body: [
      field(t("modelId"), input("id", { required: true, readonly: !!model }), t("modelIdHint")),
      field(t("modelName"), input("name", { required: true })),
      field(t("baseUrl"), input("baseUrl", { type: "url" }), t("baseUrlHint")),
      field(t("searxngUrl"), input("searxngUrl", { type: "url" }), t("searxngHint")),
      field(t("maxTokens"), input("maxTokens", { type: "number", placeholder: t("byDefault") })),
    ],
    submit(data) {
      /** @type {any} The host checks it. */
      const given = Object.fromEntries([...data].filter(([, value]) => value));
      return call("model.add", { ...given, maxTokens: given.maxTokens && Number(given.maxTokens) });
    },
  });
}
