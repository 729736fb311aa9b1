// The editor's list: each step as a sentence, with its values to change and its buttons.

/** @import {Step} from "./sentence.js" */
import { h } from "../lib/dom.js";
import { checkbox, select } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import { iconButton } from "../lib/widgets.js";
import { faultOf, remarks, sentence } from "./sentence.js";

// What is optional is mostly not there, and a run should not wait long to see that.
const OPTIONAL_SECONDS = 5;

/**
 * @typedef {object} Editing
 * @property {Host.RowChoice[]} choices
 * @property {WeakMap<Step, Host.StepResult>} results Of the last try.
 * @property {() => void} changed
 * @property {(count: number) => unknown} recordAfter
 */

/** @type {WeakMap<Step, number>} */
const keys = new WeakMap();
let lastKey = 0;

/** It changes `steps` in place. @param {Step[]} steps @param {Editing} editing @returns {HTMLElement} */
export function stepRows(steps, editing, outer = "") {
  const rows = steps.map((step, at) => {
    if (!keys.has(step)) keys.set(step, ++lastKey);
    const place = `${outer}steps[${at}]`;
    const result = editing.results.get(step);
    const words = sentence(step, (key, value) => valueField(step, `${place}.${key}`, key, value));
    const extras = [remarks(step), rowChoice(step, editing), faultOf(result)];
    return h(
      "li",
      { "data-key": keys.get(step), class: result?.status },
      h(
        "div",
        { class: "step" },
        h("span", { class: "words" }, words, extras),
        (outer || at > 0) && buttons(steps, at, editing, !outer),
      ),
      step.do === "if" && stepRows(step.steps, editing, `${place}.`),
    );
  });
  return h("ol", { class: "steps" }, rows);
}

/** @param {Step} step @param {string} name @param {string} key @param {string} value */
function valueField(step, name, key, value) {
  const oninput = (/** @type {any} */ event) => Reflect.set(step, key, event.target.value);
  const common = { name, oninput, "aria-label": t(`stepField_${key}`), spellcheck: "false" };
  return value.includes("\n") ? h("textarea", common, value) : h("input", { ...common, value });
}

/** @param {any} step @param {Editing} editing */
function rowChoice(step, { choices, changed }) {
  const isIt = (/** @type {Host.Target} */ it) =>
    JSON.stringify(it) === JSON.stringify(step.target);
  const choice = choices.find((each) => isIt(each.this) || isIt(each.first));
  if (!choice) return null;
  const onchange = (/** @type {any} */ event) => {
    step.target = Reflect.get(choice, event.target.value);
    changed();
  };
  const ways = ["this", "first"].map((way) => [way, t(`stepRow_${way}`)]);
  const attributes = { onchange, "aria-label": t("stepWhichRow") };
  return select(attributes, ways, isIt(choice.first) ? "first" : "this");
}

/** @param {Step[]} steps @param {number} at @param {Editing} editing @param {boolean} isTop */
function buttons(steps, at, { changed, recordAfter }, isTop) {
  const step = steps[at];
  /** @param {"up" | "down"} way @param {number} to */
  function mover(way, to) {
    // The first step stays, since it opens the page.
    const isEnd = to < Number(isTop) || to >= steps.length;
    const move = () => isEnd || (steps.splice(to, 0, ...steps.splice(at, 1)) && changed());
    return iconButton(way, t(`stepMove_${way}`), move, {
      "aria-disabled": isEnd,
      "data-repeats": true,
    });
  }
  const onchange = (/** @type {any} */ { target: { checked } }) => {
    step.optional = checked || undefined;
    if (checked) step.timeoutSeconds ??= OPTIONAL_SECONDS;
    else if (step.timeoutSeconds === OPTIONAL_SECONDS) step.timeoutSeconds = undefined;
    changed();
  };
  const optional = { checked: Boolean(step.optional), onchange };
  return h(
    "span",
    { class: "step-buttons" },
    !/^(if|open)$/.test(step.do) && checkbox(h("small", {}, t("stepOptional")), optional),
    mover("up", at - 1),
    mover("down", at + 1),
    isTop && iconButton("record", t("stepRecordFrom"), () => recordAfter(at)),
    iconButton("trash", t("stepRemove"), () => steps.splice(at, 1) && changed()),
  );
}
