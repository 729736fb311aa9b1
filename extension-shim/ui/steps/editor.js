// A job's part of the task form: its steps, a last check, its secrets and sites, and trying it.

/** @import {Step} from "./sentence.js" */
import { div, h, render } from "../lib/dom.js";
import { complain } from "../lib/feedback.js";
import { field } from "../lib/forms.js";
import { size, t } from "../lib/i18n.js";
import { inWords } from "../lib/reasons.js";
import { FieldError } from "../lib/refusals.js";
import { button, fold, icon, muted, notice } from "../lib/widgets.js";
import * as fields from "../tasks/fields.js";
import { candidateChoice } from "../watch/stopped.js";
import { comeBack, recordAt, recordIn, tryInSight } from "./live-tab.js";
import { stepRows } from "./rows.js";
import { secretFields } from "./secrets.js";

/**
 * @param {Partial<Host.Task> & Partial<Host.Draft>} given
 * @param {{hasWatch: () => boolean, takeWatch: (watch: Host.Watch) => void}} form
 */
export function stepsEditor(given, { hasWatch, takeWatch }) {
  /** @type {Step[]} */
  let steps = structuredClone(given.steps ?? []);
  /** @type {import("./rows.js").Editing} */
  const editing = { choices: given.choices ?? [], results: new WeakMap(), changed, recordAfter };
  const [list, outcome] = [div("stack tight"), h("div", { class: "stack tight", role: "status" })];
  const check = h("input", { value: given.check, "aria-label": t("stepField_text") });
  const checkOffer = div("notice warn check-offer", muted(t("stepsNoCheck")), [
    div("row", check, button(t("stepsAddCheck"), addCheck)),
  ]);
  const secrets = secretFields(() => steps);
  const sites = fields.wordList(given, "browserHosts", t("stepsSites"), {
    hint: t("stepsSitesHint"),
  });
  const source = fields.json(given, "steps", t("stepsAsJson"));
  const [siteField] = sites.element.querySelectorAll("input");
  const [sourceField] = source.element.querySelectorAll("textarea");
  const details = fold("job", t("stepsDetails"), [
    div("stack tight", !given.scriptId && sites.element, source.element),
  ]);
  details.ontoggle = showSource;
  list.oninput = showSource;
  sourceField.onchange = takeSource;
  const tools = div(
    "row",
    button([icon("play"), t("stepsTry")], tryAll),
    button([icon("record"), t("stepsRecordMore")], () => recordAfter(steps.length)),
    h("small", {}, t("stepsTryHint")),
  );
  const omissions = div("stack tight");
  const start = firstRecording();
  const element = div("stack tight", start, omissions, list, checkOffer, secrets.element);
  element.append(...(given.scriptId ? [] : [tools]), outcome, details);

  function show() {
    render(list, steps.length > 0 && stepRows(steps, editing));
    const isChecked = /^(expect|read|download)$/.test(steps.at(-1)?.do ?? "");
    checkOffer.hidden = !steps.length || isChecked || hasWatch();
    start.hidden = steps.length > 0;
    tools.hidden = !steps.length;
    secrets.refresh();
    showSource();
  }

  function changed() {
    render(outcome);
    show();
    element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function showSource() {
    sourceField.value = steps.length ? JSON.stringify(steps, null, 2) : "";
  }

  function takeSource() {
    const before = steps;
    try {
      const typed = source.read().steps ?? [];
      steps = typed.steps ?? typed;
      stepRows(steps, editing);
    } catch (error) {
      steps = before;
      const fault =
        error instanceof FieldError ? error : new FieldError("steps", t("stepsNotSteps"));
      return complain(fault, sourceField.form);
    }
    changed();
  }

  function addCheck() {
    if (!check.value.trim()) return check.focus();
    steps.push({ do: "expect", text: check.value.trim() });
    changed();
  }

  function read() {
    // What could not be taken must not be passed over in silence.
    source.read();
    return {
      steps: steps.length ? structuredClone(steps) : null,
      ...(!given.scriptId && sites.read()),
    };
  }

  /** Gives the tab if all went well. @param {Step[]} some */
  async function attempt(some) {
    await secrets.save();
    const { tabId, trial } = await tryInSight({ ...read(), steps: some }).catch(async (error) => {
      await comeBack();
      throw error;
    });
    editing.results = new WeakMap();
    noteResults(some, trial.steps);
    show();
    render(outcome, trial.doubt ? failure(trial.doubt) : success(trial));
    return trial.doubt ? undefined : tabId;
  }

  /** @param {Step[]} some @param {Host.StepResult[]} results */
  function noteResults(some, results) {
    for (const [at, result] of results.entries()) {
      const step = some[at];
      editing.results.set(step, result);
      if (step.do === "if") noteResults(step.steps, result.steps ?? []);
    }
  }

  /** @param {Host.Doubt} doubt */
  function failure(doubt) {
    const path = doubt.step ?? [];
    /** @param {Host.Target} target */
    function use(target) {
      path.reduce((/** @type {any} */ holder, at) => holder.steps[at], { steps }).target = target;
      changed();
    }
    const number = path.map((at) => at + 1).join(".");
    return [notice("bad", t("stepStopped", number)), candidateChoice(doubt, use)];
  }

  async function tryAll() {
    await attempt(steps);
    await comeBack();
  }

  /** The later steps give way to the new ones. @param {number} count */
  async function recordAfter(count) {
    const tabId = await attempt(steps.slice(0, count));
    const from = tabId && (await chrome.tabs.get(tabId)).url;
    const draft = tabId && (await recordIn(tabId));
    await comeBack();
    if (!draft) return;
    const [first] = draft.steps;
    const added = draft.steps.slice(Number(first.do === "open" && first.url === from));
    steps = [...steps.slice(0, count), ...added];
    editing.choices.push(...draft.choices);
    siteField.value = [
      ...new Set([...(sites.read().browserHosts ?? []), ...draft.browserHosts]),
    ].join(", ");
    check.value = draft.check ?? "";
    secrets.learn(draft.secrets);
    showOmitted(draft.omitted);
    if (draft.watch) takeWatch(draft.watch);
    changed();
  }

  /** @param {Host.Reason[]} reasons */
  function showOmitted(reasons) {
    omissions.hidden = !reasons.length;
    render(
      omissions,
      reasons.map((each) => notice("bad", t("recordProblem", inWords(each)))),
    );
  }

  showOmitted(given.omitted ?? []);
  secrets.learn(given.secrets ?? []);
  const address = () => (steps[0]?.do === "open" ? steps[0].url : "");
  return { element, read, show, address, saveSecrets: secrets.save };
}

/** @param {Host.StepsTrial} trial */
function success({ data, files }) {
  const values = Object.entries(data).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  const lines = [...values, ...files.map((file) => `${file.path} (${size(file.size)})`)];
  return [notice("good", t("stepsWorked")), lines.length > 0 && h("pre", {}, lines.join("\n"))];
}

function firstRecording() {
  const address = h("input", { name: "recordAt", placeholder: "https://", spellcheck: "false" });
  async function record() {
    const typed = address.value.trim();
    const url = URL.parse(/^https?:/i.test(typed) ? typed : `https://${typed}`);
    if (!url) throw new FieldError("recordAt", t("fillThisIn"));
    await recordAt(url.href);
    address.closest("dialog")?.close();
  }
  const begin = button([icon("record"), t("stepsRecord")], record);
  return div(
    "stack tight",
    field(t("stepsStartAt"), address, t("stepsStartHint")),
    h("div", {}, begin),
  );
}
