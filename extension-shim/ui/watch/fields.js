// The fields of a task's `watch`, for any form.

import { div } from "../lib/dom.js";
import { checkbox, isChecked } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import { fold } from "../lib/widgets.js";
import * as fields from "../tasks/fields.js";

export const WAYS = /** @type {const} */ (["text", "number", "items"]);

/**
 * @param {Partial<Host.Task>} given
 * @param {{isBrief?: boolean, hasCondition?: boolean, isAfterSteps?: boolean}} layout
 *   `isBrief` folds what few watches need.
 */
export function watchFields(given, { isBrief = false, hasCondition = true, isAfterSteps = false }) {
  const { target, ignore = [], ...rest } = given.watch ?? { url: "" };
  const selectors = ignore.filter((each) => typeof each === "string");
  const selector = rest.selector ?? target?.selector;
  const task = { watch: { ...rest, selector, ignore: selectors } };
  const picked = target && !target.selector ? [kept("watchPicked", target)] : [];
  const ignored = ignore.flatMap((it) => (typeof it === "string" ? [] : kept("watchIgnored", it)));
  const ways = { "": t("byDefault"), true: t("watchInBrowser"), false: t("watchByFetch") };
  const seconds = { min: 0, max: 120, placeholder: "0" };
  const code = { class: "code", autocomplete: "off" };
  const placeholder = t(picked.length ? "watchInsteadOfPicked" : "pickWhole");
  const example = { ...code, placeholder: "$.offers[0].price" };
  const path = fields.text(task, "watch.path", t("watchPath"), example);
  const way = fields.entry(fields.choice(task, "watch.browser", ways), t("watchWay"), JSON.parse);
  const delay = fields.figure(task, "watch.delaySeconds", t("watchDelay"), seconds);
  const hinted = { autocomplete: "off", hint: t("watchHint") };
  const rare = [
    fields.lines(task, "watch.ignore", t("watchIgnore")),
    ...(isAfterSteps ? [delay] : [path, fields.pair(way, delay)]),
  ];
  const all = fields.joined(div("stack tight watch-fields"), [
    ...(isAfterSteps ? [] : [fields.text(task, "watch.url", t("watchUrl"), hinted)]),
    ...picked,
    ...ignored,
    fields.text(task, "watch.selector", t("watchSelector"), { ...code, placeholder }),
    ...(hasCondition ? [condition(task)] : []),
    ...(isBrief ? [fields.joined(fold("rare", t("moreOptions")), rare)] : rare),
  ]);

  /** Null if no page is named. @returns {Host.Watch | null} */
  function read() {
    const keys = fields.keysOf(all) ?? {};
    if (!isAfterSteps && !keys.url && !keys.selector) return null;
    const [chosen] = keys.selector || keys.path ? [] : picked.flatMap((each) => each.ifKept());
    const ignore = [...(keys.ignore ?? []), ...ignored.flatMap((each) => each.ifKept())];
    return {
      url: "",
      ...keys,
      ...(chosen && { target: chosen }),
      ...(ignore.length && { ignore }),
    };
  }
  return { element: all.element, read };
}

/** @param {Host.Target} target */
export function targetInWords({ clues, selector, pick, within, name }) {
  return clues?.title ?? selector ?? pick ?? [within, name].filter(Boolean).join(" › ");
}

/** What was picked cannot be typed, so it can only be kept or dropped. @param {string} words @param {Host.Target} target */
function kept(words, target) {
  const element = checkbox(t(words, targetInWords(target)), { checked: true });
  return { element, read: () => ({}), ifKept: () => (isChecked(element) ? [target] : []) };
}

/** @param {Partial<Host.Task>} task @returns {fields.Part} */
function condition(task) {
  const labels = Object.fromEntries(WAYS.map((way) => [way, t(`watchAs_${way}`)]));
  const way = fields.choice(task, "watch.as", labels);
  const any = { placeholder: "" };
  const ofNumber = fields.optional(
    fields.joined(div("watch-limits"), [
      fields.figure(task, "watch.when.below", t("watchIf_below"), any),
      fields.figure(task, "watch.when.above", t("watchIf_above"), any),
      fields.figure(task, "watch.when.changePercent", t("watchIfMoved"), any),
    ]),
  );
  const ofText = fields.pair(
    fields.text(task, "watch.when.contains", t("watchIf_contains")),
    fields.text(task, "watch.when.lacks", t("watchIf_lacks")),
  );
  const readAs = fields.entry(way, t("watchAs"), (value) => (value === "text" ? null : value));
  const when = fields.joined(div("stack tight"), [ofNumber, ofText]);
  way.addEventListener("input", () => ofNumber.show(way.value === "number"));
  ofNumber.show(way.value === "number");
  return {
    element: div("stack tight", readAs.element, when.element),
    read: () => ({ ...readAs.read(), "watch.when": fields.keysOf(when) }),
  };
}
