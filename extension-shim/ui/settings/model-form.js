// Adding or editing a model, with its key.

import { ask, confirmDanger } from "../lib/dialog.js";
import { div, h, render } from "../lib/dom.js";
import {
  changesFrom,
  checkbox,
  field,
  secretInput,
  select,
  suggestions,
  textIn,
} from "../lib/forms.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { button, fold } from "../lib/widgets.js";

const TEXTS = /** @type {const} */ ([
  "id",
  "name",
  "api",
  "baseUrl",
  "keyEnv",
  "searxngUrl",
  "reasoningEffort",
  "workspaceId",
]);
const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];
const FIGURES = /** @type {const} */ (["maxTokens", "contextTokens", "priceInput", "priceOutput"]);

/** @param {() => unknown} saved @param {Host.ModelEntry} [model] */
export async function openModelForm(saved, model) {
  const presets = model ? [] : await call("model.presets");
  const input = (/** @type {(typeof TEXTS | typeof FIGURES)[number]} */ name, more = {}) =>
    h("input", { name, value: model?.[name], spellcheck: "false", ...more });
  const figure = (/** @type {(typeof FIGURES)[number]} */ name, /** @type {number} */ min) =>
    input(name, { type: "number", min, step: min ? 1 : "any", placeholder: t("byDefault") });
  const names = h("datalist", { id: "server-models" });
  const found = h("small", { role: "status" });
  const titles = await call("model.apis");
  const [defaultApi] = Object.keys(titles);
  const apis = Object.entries(titles).map(([api, title]) => [api === defaultApi ? "" : api, title]);
  const efforts = [["", t("byDefault")], ...EFFORTS.map((effort) => [effort, effort])];
  const services = [["", t("otherService")], ...presets.map(({ id, title }) => [id, title])];

  /** @param {any} event */
  function fillIn({ target }) {
    const preset = presets.find(({ id }) => id === target.value);
    const price = preset?.isLocal ? 0 : undefined;
    /** @type {Record<string, unknown>} */
    const values = { ...preset, priceInput: price, priceOutput: price };
    if (values.api === defaultApi) delete values.api;
    // What was typed for one service must not go to another.
    for (const name of [...TEXTS, ...FIGURES, "key"]) {
      Object.assign(form.elements.namedItem(name) ?? {}, { value: values[name] ?? "" });
    }
    Object.assign(form.elements.namedItem("askWindow") ?? {}, { checked: !!preset?.askWindow });
    render(names);
    render(found);
  }

  function server() {
    const data = new FormData(form);
    const { id, api, baseUrl, keyEnv } = read(data);
    return { id, api, baseUrl, keyEnv, key: textIn(data, "key") };
  }

  async function listModels() {
    const [asked, focused] = [server(), document.activeElement];
    render(found);
    const listed = await call("model.available", asked);
    // The user may have gone on to another server, or to another field, while this one answered.
    if (server().baseUrl !== asked.baseUrl || server().api !== asked.api) return;
    render(names, suggestions(listed));
    render(found, t("modelsFound", listed.length));
    const name = /** @type {HTMLInputElement} */ (form.elements.namedItem("name"));
    if (listed.length === 1) name.value ||= listed[0];
    if (document.activeElement === focused) name.focus();
  }

  const dialog = ask({
    title: t(model ? "editModel" : "addModel"),
    verb: t("save"),
    body: [
      !model && field(t("service"), select({ onchange: fillIn }, services)),
      div(
        "pair",
        field(t("baseUrl"), input("baseUrl"), t("baseUrlHint")),
        field(t("api"), select({ name: "api" }, apis, model?.api)),
        field(t("apiKey"), secretInput({ name: "key" }), t(model ? "keyKeptHint" : "keyHint")),
        field(t("modelId"), input("id", { required: true, readonly: !!model }), t("modelIdHint")),
      ),
      field(t("modelName"), input("name", { required: true, list: "server-models" })),
      div("row", button(t("listModels"), listModels), found, names),
      !model && checkbox(t("makeDefault"), { name: "isDefault" }),
      fold(
        "more",
        t("moreOptions"),
        div(
          "pair",
          field(t("maxTokens"), figure("maxTokens", 1)),
          field(t("contextTokens"), figure("contextTokens", 1000), t("contextTokensHint")),
          field(t("priceInput"), figure("priceInput", 0)),
          field(t("priceOutput"), figure("priceOutput", 0)),
          field(t("keyEnv"), input("keyEnv"), t("keyEnvHint")),
          field(t("searxngUrl"), input("searxngUrl"), t("searxngHint")),
          field(
            t("reasoningEffort"),
            select({ name: "reasoningEffort" }, efforts, model?.reasoningEffort),
          ),
          field(t("workspaceId"), input("workspaceId"), t("workspaceIdHint")),
        ),
        checkbox(t("askWindow"), { name: "askWindow", checked: !!model?.askWindow }),
      ),
    ],
    async submit(data) {
      const entry = model ? await overCurrent(initial, read(data)) : read(data);
      const review = await call("model.review", { id: entry.id, model: entry });
      const replaces = !model && review.address !== undefined;
      // An error with no words keeps the form open.
      if ((replaces || review.movesTo) && !(await agreed(entry.id, review))) throw new Error("");
      await call("model.add", { ...entry, key: server().key });
      if (data.has("isDefault")) await call("model.setDefault", { id: entry.id });
      saved();
    },
  });
  const form = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
  const initial = read(new FormData(form));
}

/** An empty field is null, which means the default. @param {FormData} data */
function read(data) {
  const text = (/** @type {string} */ name) => textIn(data, name);
  const figures = FIGURES.map((name) => [name, text(name) && Number(text(name))]);
  const fields = Object.fromEntries([...TEXTS.map((name) => [name, text(name)]), ...figures]);
  return /** @type {Host.ModelEntry} */ ({
    ...fields,
    askWindow: data.has("askWindow") || null,
    id: fields.id ?? "",
    name: fields.name ?? " ",
  });
}

/** The user's changes over the model as it is now. @param {Host.ModelEntry} before @param {Host.ModelEntry} after */
async function overCurrent(before, after) {
  const current = (await call("model.list")).models.find(({ id }) => id === after.id) ?? after;
  return { ...current, ...changesFrom(before, after) };
}

/** @param {string} id @param {Host.Consequences} review @returns {Promise<boolean>} */
function agreed(id, { tasks, address = "", movesTo, losesKey }) {
  return new Promise((resolve) => {
    const lines = [
      movesTo ? t("modelMoves", tasks, address, movesTo) : t("modelExists", id, tasks),
      losesKey && t("modelLosesKey", address),
    ];
    const dialog = confirmDanger(t("replaceNamed", id), lines, () => resolve(true), t("replace"));
    dialog.addEventListener("close", () => resolve(false));
  });
}
