// Creating and editing a task. The engine checks every value, and its refusal is shown as it is.

import { ask } from "../lib/dialog.js";
import { h, render } from "../lib/dom.js";
import { complain } from "../lib/feedback.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { taskRoute } from "../lib/routes.js";
import { checkbox, field, fold } from "../lib/widgets.js";
import { scheduleFields } from "./schedule-fields.js";
import { readWatch, watchFields } from "./watch-fields.js";

/** A new task is always internal: only a script's own tasks can call it. @param {Host.Task} [task] */
export function openTaskForm(task) {
  const isInternal = task?.mode !== "event";
  const name = h("input", { name: "name", value: task?.name, required: true, autofocus: true });
  const prompt = h("textarea", { name: "prompt", rows: 4, placeholder: t("promptHint") });
  prompt.value = task?.prompt ?? "";
  const dialog = ask({
    title: t(task ? "editTask" : "newTask"),
    verb: t(task ? "save" : "create"),
    body: [
      field(t("column_name"), name),
      isInternal && field(t("prompt"), prompt),
      scheduleFields(task),
      checkbox(t("notify"), { name: "notify", checked: task?.notify }),
      moreOptions(task, isInternal),
    ],
    async submit(data) {
      const options = readOptions(data);
      if (task) return call("task.update", { id: task.id, changes: changed(initial, options) });
      const created = await call("task.create", { ...options, mode: "internal" });
      location.hash = taskRoute(created.id);
    },
  });
  const initial = readOptions(new FormData(dialog.querySelector("form") ?? undefined));
}

/** @param {Host.Task | undefined} task @param {boolean} isInternal */
function moreOptions(task, isInternal) {
  const models = h("datalist", { id: "models" });
  const skills = h("div", { class: "row" }, skillBoxes(task, []));
  const count = (/** @type {"maxIterations" | "dailyTokenLimit"} */ name) =>
    h("input", { name, type: "number", value: task?.[name], placeholder: t("byDefault") });
  const text = (/** @type {string} */ name, /** @type {string | undefined} */ value, more = {}) =>
    h("input", { name, value, spellcheck: "false", ...more });
  const timeout = { type: "number", step: "any", placeholder: t("byDefault") };
  const options = fold(
    "more",
    t("moreOptions"),
    h(
      "div",
      { class: "pair" },
      isInternal && [
        field(
          t("model"),
          text("modelId", task?.modelId, { list: "models", placeholder: t("byDefault") }),
        ),
        field(t("maxIterations"), count("maxIterations")),
        field(t("dailyTokenLimit"), count("dailyTokenLimit")),
      ],
      field(t("timeout"), text("timeoutSeconds", task?.timeoutSeconds.toString(), timeout)),
    ),
    watchFields(task?.watch),
    isInternal && h("fieldset", {}, h("legend", {}, t("skills")), skills, models),
    checkbox(t("catchUp"), { name: "catchUp", checked: task?.catchUp ?? true }),
  );

  // Listing skills starts a process, so it waits until they are wanted.
  async function offerChoices() {
    /** @type {[Host.Models, {name: string, description: string}[]]} */
    const [known, installed] = await Promise.all([call("model.list"), call("skill.list")]);
    const ids = new Set([known.default, ...known.models.map((model) => model.id)]);
    models.append(...[...ids].map((value) => h("option", { value })));
    render(skills, skillBoxes(task, installed));
  }
  if (isInternal) {
    options.addEventListener("toggle", () => offerChoices().catch(complain), { once: true });
  }
  return options;
}

/** @param {Host.Task | undefined} task @param {{name: string, description: string}[]} installed */
function skillBoxes(task, installed) {
  const chosen = Array.isArray(task?.skills) ? task.skills : [];
  const descriptions = new Map(installed.map((skill) => [skill.name, skill.description]));
  const boxes = [...new Set([...chosen, ...descriptions.keys()])].map((value) => {
    const label = h("span", { title: descriptions.get(value) }, value);
    return checkbox(label, { name: "skills", value, checked: chosen.includes(value) });
  });
  return [checkbox(t("allSkills"), { name: "allSkills", checked: task?.skills === "auto" }), boxes];
}

/** An empty field is null, which means the default. @param {FormData} data */
function readOptions(data) {
  const text = (/** @type {string} */ name) => String(data.get(name) ?? "").trim() || null;
  const figure = (/** @type {string} */ name) => (text(name) ? Number(text(name)) : null);
  const skills = data.getAll("skills");
  return {
    name: text("name") ?? " ",
    crontab: text("crontab") ?? "",
    timezone: text("timezone"),
    prompt: text("prompt"),
    notify: data.has("notify"),
    catchUp: data.has("catchUp"),
    modelId: text("modelId"),
    skills: data.has("allSkills") ? "auto" : skills.length ? skills : null,
    maxIterations: figure("maxIterations"),
    dailyTokenLimit: figure("dailyTokenLimit"),
    timeoutSeconds: figure("timeoutSeconds"),
    watch: readWatch(data),
  };
}

/**
 * Only what the user touched, so that a change made elsewhere while the form was open stays.
 * @param {Record<string, unknown>} before @param {Record<string, unknown>} after
 */
function changed(before, after) {
  return Object.fromEntries(
    Object.entries(after).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
    ),
  );
}
