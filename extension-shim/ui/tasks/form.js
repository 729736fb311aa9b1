// Creating and editing a task, starting from what the user wants of it. The engine checks each value.

import { ask } from "../lib/dialog.js";
import { div, h } from "../lib/dom.js";
import { changesFrom, checkbox, field, isChecked, textIn } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import { inWords } from "../lib/reasons.js";
import { FieldError } from "../lib/refusals.js";
import { taskRoute } from "../lib/routes.js";
import { button, fold, notice } from "../lib/widgets.js";
import { missingKey } from "../settings/key.js";
import { jobPart } from "../steps/job-part.js";
import { watchFields } from "../watch/fields.js";
import { watchPreview } from "../watch/preview.js";
import { exposureWarning } from "./exposure.js";
import * as fields from "./fields.js";
import { modelOptions, telling, timing } from "./options.js";
import { createTask, updateTask } from "./save.js";
import { nextHour, scheduleFields } from "./schedule-fields.js";
import { costEstimate, schedulePreview } from "./schedule-preview.js";
import { sentenceField } from "./sentence-field.js";

/** Only a script can make a task that calls it. @typedef {"ask" | "job" | "watch" | "remind" | "script"} Purpose */

export const PURPOSES = /** @type {const} */ (["job", "watch", "ask", "remind"]);
const NAME_LENGTH = 60;

/**
 * @param {Host.Task} [task] @param {Purpose} [purpose]
 * @param {{draft?: Partial<Host.Task & Host.Draft>, said?: string, advice?: string[],
 *   onSaved?: () => unknown}} [start] What a recording, a run or a sentence has filled in.
 */
export function openTaskForm(task, purpose = task ? purposeOf(task) : "ask", start = {}) {
  /** @type {Partial<Host.Task>} */
  const given = task ?? { notify: true, catchUp: true, ...start.draft };
  const prompt = h("textarea", { name: "prompt", rows: 3, autofocus: !/watch|job/.test(purpose) });
  prompt.value = given.prompt ?? "";
  const promptPart = fields.optional(fields.entry(prompt, t("prompt"), String));
  const watch = watchPart(given.steps && !given.watch?.url ? {} : given, purpose === "script");
  const job = jobPart(given);
  const modelWords = h("span");
  const useModel = checkbox(modelWords, { checked: task?.mode === "internal" });
  const name = h("input", { name: "name", value: given.name, required: !!task });
  const modelPart = modelOptions(given);
  const model = fields.optional(modelPart);
  const chosenModel = () => textIn(new FormData(form), "modelId") ?? "";
  const estimate = costEstimate(() => ({ ...plan(), modelId: chosenModel() }), task);
  const keyWarning = missingKey(() => mode() === "internal" && chosenModel());
  const exposure = exposureWarning(() => ({ ...given, ...read(), until: undefined }));
  const [times, told] = [timing(given), telling(given)];
  let schedule = usualSchedule();
  let isScheduleChosen = !!given.crontab;
  const preview = schedulePreview(plan, task);
  const when = div("pair", div("stack tight", schedule, estimate.element), preview.element);
  when.oninput = () => (isScheduleChosen = true);

  function usualSchedule() {
    return scheduleFields(task ?? { ...given, crontab: given.crontab ?? usualCrontab(purpose) });
  }

  /** @returns {Host.Task["mode"]} */
  function mode() {
    if (purpose === "script") return "event";
    const asks = purpose === "watch" || purpose === "job" ? isChecked(useModel) : purpose === "ask";
    return asks ? "internal" : "notice";
  }

  function plan() {
    const { timezone, until } = times.read();
    const crontab = String(new FormData(form).get("crontab")).trim();
    return { crontab, mode: mode(), timezone: timezone ?? undefined, until: until ?? undefined };
  }

  /** @returns {Record<string, any>} */
  function read() {
    const { crontab, mode } = plan();
    const parts = [promptPart, watch, model, job, times, told].map((part) => part.read());
    const basics = { name: name.value.trim(), crontab, mode, watch: null, steps: null };
    return Object.assign(basics, ...parts);
  }

  function usualName() {
    const address = purpose === "job" ? job.address() : watch.read().watch?.url;
    const page = purpose !== "script" && URL.parse(address ?? "")?.host;
    const letters = [...(page || prompt.value.trim().split("\n", 1)[0]).slice(0, 200)];
    return letters.slice(0, NAME_LENGTH).join("") + (letters.length > NAME_LENGTH ? "…" : "");
  }

  function arrange() {
    const hasSteps = purpose === "job" || (purpose === "script" && !!given.steps);
    job.show(hasSteps);
    watch.show(hasSteps && given.steps ? !!given.watch?.url : /watch|script/.test(purpose));
    useModel.hidden = purpose !== "watch" && purpose !== "job";
    modelWords.textContent = t(purpose === "job" ? "modelReadsPage" : "modelReadsChange");
    modelPart.showHosts(!hasSteps);
    promptPart.show(purpose === "remind" || mode() === "internal");
    model.show(mode() === "internal");
    // Only with this may a model find that a change is not worth telling of.
    if (!given.crontab) told.suggest(purpose === "watch" ? "news" : "always");
    prompt.placeholder = purpose === "script" ? "" : t(`promptHint_${purpose}`);
    const label = promptPart.element.querySelector("span");
    if (label) label.textContent = t(purpose === "remind" ? "reminder" : "prompt");
    name.placeholder = usualName() || t("nameHint");
    preview.refresh();
    estimate.refresh();
    exposure.refresh();
    keyWarning.refresh();
  }

  /** @param {Purpose} wanted */
  function choose(wanted) {
    purpose = wanted;
    if (isScheduleChosen) return;
    const usual = usualSchedule();
    schedule.replaceWith(usual);
    schedule = usual;
  }

  async function submit() {
    const options = read();
    if (purpose === "watch" && !options.watch) throw new FieldError("watch.url", t("fillThisIn"));
    if (purpose === "job" && !options.steps) throw new FieldError("recordAt", t("stepsNone"));
    if (options.steps) await job.saveSecrets();
    const changes = changesFrom(initial, options);
    // The same day ends at another moment in another zone.
    if (options.until && (!task || "until" in changes || "timezone" in changes)) {
      options.until = changes.until = await fields.instantOf(options.until, options.timezone);
    }
    if (task) return updateTask(task.id, changes);
    options.name ||= usualName();
    if (!options.name && !/watch|job/.test(purpose))
      throw new FieldError("prompt", t("fillThisIn"));
    // With no name, the address is wrong, and that is the field that the engine should blame.
    options.name ||= options.watch?.url.split(/[?#]/)[0] || "?";
    const { id } = await createTask(options);
    await start.onSaved?.();
    location.hash = taskRoute(id);
  }

  /** @param {Host.TaskDraft} draft @param {string} said */
  function fillIn({ options, lacks }, said) {
    dialog.close();
    const advice = [t("sayCheck"), ...lacks.map(inWords)];
    openTaskForm(undefined, purposeOf(options), { draft: options, said, advice });
  }

  const isScript = purpose === "script";
  const dialog = ask({
    title: t(task ? "editTask" : "newTask"),
    verb: t(task ? "save" : "create"),
    body: [
      !task && !start.draft?.steps && sentenceField(fillIn, start.said),
      start.advice?.map((each) => notice("warn", each)),
      !isScript && !start.draft?.steps && purposes(purpose, choose),
      job.element,
      !isScript && watch.element,
      useModel,
      promptPart.element,
      keyWarning.element,
      when,
      told.element,
      field(t("column_name"), name),
      div("folds", isScript && watch.element, model.element, times.element),
      exposure.element,
    ],
    submit,
  });
  const form = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
  form.classList.add("task-form");
  form.addEventListener("input", arrange);
  arrange();
  if (purpose === "watch") watch.element.querySelector("input")?.focus();
  const initial = read();
}

/** @param {Partial<Host.Task>} task @returns {Purpose} */
function purposeOf({ mode, watch, steps }) {
  if (mode === "event") return "script";
  if (steps) return "job";
  if (watch) return "watch";
  return mode === "notice" ? "remind" : "ask";
}

/** @param {Purpose} purpose */
function usualCrontab(purpose) {
  if (purpose === "remind") return `@at ${nextHour()}`;
  return purpose === "watch" ? "@every 1h" : "0 9 * * *";
}

/** @param {Purpose} chosen @param {(purpose: Purpose) => void} choose */
function purposes(chosen, choose) {
  const choices = PURPOSES.map((value) => {
    const radio = { type: "radio", name: "purpose", checked: value === chosen };
    return checkbox(t(`purpose_${value}`), { ...radio, oninput: () => choose(value) });
  });
  return h("div", { class: "choices", role: "radiogroup", "aria-label": t("purpose") }, choices);
}

/** @param {Partial<Host.Task>} task @param {boolean} isFolded */
function watchPart(task, isFolded) {
  const preview = watchPreview();
  const { element: controls, read } = watchFields(task, { isBrief: !isFolded });
  controls.oninput = preview.clear;
  const look = () => {
    const watch = read();
    if (!watch) throw new FieldError("watch.url", t("fillThisIn"));
    return preview.show(watch);
  };
  const all = [controls, h("div", {}, button(t("previewWatch"), look)), preview.element];
  const element = isFolded ? fold("watch", t("purpose_watch"), all) : div("stack tight", all);
  return fields.optional({ element, read: () => ({ watch: read() }) });
}
