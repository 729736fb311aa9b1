// A step as a sentence, and a list of them with how each has gone.

/** @import {Child} from "../lib/dom.js" */
import { h, withCode } from "../lib/dom.js";
import { duration, t } from "../lib/i18n.js";
import { inWords } from "../lib/reasons.js";
import { targetInWords } from "../watch/fields.js";

/** @typedef {NonNullable<Host.Task["steps"]>[number]} Step */

/** A message with elements in its places, which each language orders its own way. @param {string} key @param {Child[]} parts */
function phrase(key, ...parts) {
  const marks = parts.map((_, at) => `\ue000${at}\ue000`);
  const pieces = t(key, ...marks).split("\ue000");
  return pieces.map((piece, at) => (at % 2 ? parts[Number(piece)] : piece));
}

/** @param {string} words */
function named(words) {
  return h("em", { dir: "auto" }, words);
}

/** @param {Host.Target} target */
function thing(target) {
  const { rowTitle, inFirstRow } = target.clues ?? {};
  const name = named(targetInWords(target));
  if (inFirstRow) return phrase("stepInFirstRow", name);
  return rowTitle ? phrase("stepInRow", name, named(rowTitle)) : name;
}

/**
 * @param {Step} step
 * @param {(key: "url" | "value" | "text" | "name" | "key", value: string) => Child} [slot] Shows a value.
 * @returns {Child}
 */
export function sentence(step, slot = (_, value) => named(value)) {
  switch (step.do) {
    case "open":
      return phrase("step_open", slot("url", step.url));
    case "fill":
      if (step.secret) return phrase("stepSecret", thing(step.target), named(step.secret));
      if (typeof step.value === "string") {
        return phrase("step_fill", thing(step.target), slot("value", step.value));
      }
      return phrase(step.value ? "stepTick" : "stepUntick", thing(step.target));
    case "press":
      if (!step.target) return phrase("step_press", slot("key", step.key));
      return phrase("stepPressIn", slot("key", step.key), thing(step.target));
    case "expect":
      if (step.target) return phrase(step.gone ? "stepGone" : "stepThere", thing(step.target));
      return phrase(step.gone ? "stepLacks" : "stepSays", slot("text", step.text ?? ""));
    case "read":
      return phrase("step_read", thing(step.target), slot("name", step.name));
    default:
      return phrase(`step_${step.do}`, thing(step.target));
  }
}

/** @param {Step} step */
export function remarks(step) {
  const said = ["confirm" in step && step.confirm && t("stepConfirms")];
  const isByPlace = "target" in step && step.target?.clues?.surroundings;
  return [...said, isByPlace && t("stepByPlace")].map((each) => each && h("small", {}, each));
}

/** @param {Host.StepResult | undefined} result */
export function faultOf(result) {
  const isOwn = result?.error && !result.steps;
  return (
    isOwn && h("small", { class: "fault" }, withCode(inWords(result.reason ?? `${result.error}`)))
  );
}

/**
 * @param {(Step | undefined)[]} steps One that is not known is shown by its number alone.
 * @param {Host.StepResult[]} [results]
 * @returns {HTMLElement}
 */
export function stepList(steps, results) {
  const items = steps.map((step, at) => {
    const result = results?.[at];
    const status = result && t(`stepStatus_${result.status}`);
    const inner = step?.do === "if" ? step.steps : result?.steps?.map(() => undefined);
    const isPassedOver = result && !result.steps;
    return h(
      "li",
      { class: result?.status },
      h("div", { class: "step" }, [
        h("span", { class: "words" }, step && [sentence(step), remarks(step)], faultOf(result)),
        step?.optional && !result && h("small", {}, t("stepOptional")),
        result &&
          h("small", {}, result.status === "success" ? duration(result.milliseconds) : status),
      ]),
      inner && !isPassedOver && stepList(inner, result?.steps),
    );
  });
  return h("ol", { class: "steps" }, items);
}
