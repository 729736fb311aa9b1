// A schedule in words, for any form. Its value is the form's `crontab`, which stays as it was
// written until the user changes it.

/** @import {Attributes} from "../lib/dom.js" */
/** @import {Shape} from "./schedule-shapes.js" */
import { div, h } from "../lib/dom.js";
import { checkbox, select } from "../lib/forms.js";
import { localInput, t, weekday as weekdayName } from "../lib/i18n.js";
import { crontabOf, shapeOf } from "./schedule-shapes.js";

const KINDS = /** @type {const} */ (["once", "every", "days", "monthly", "manual", "cron"]);
const WEEK = [1, 2, 3, 4, 5, 6, 0];
const HOUR_MS = 3_600_000;

/** @param {{crontab: string}} schedule */
export function scheduleFields({ crontab: written }) {
  const kind = menu(t("repeat"), KINDS, (kind) => t(`repeat_${kind}`));
  const at = input(t("dateAndTime"), { type: "datetime-local" });
  const amount = input(t("interval"), { type: "number", min: 0, step: "any" });
  const unit = menu(t("intervalUnit"), ["s", "m", "h", "d"], (unit) => t(`unit_${unit}`));
  const time = input(t("timeOfDay"), { type: "time" });
  const which = select({ "aria-label": t("dayOfMonth") }, daysOfMonth());
  const weekday = menu(t("dayOfWeek"), WEEK, (day) => weekdayName(day, "long"));
  const days = h(
    "div",
    { class: "choices days", role: "group", "aria-label": t("dayOfWeek") },
    WEEK.map((value) => checkbox(weekdayName(value, "short"), { value })),
  );
  const boxes = [...days.querySelectorAll("input")];
  const crontab = input(t("cronExpression"), { name: "crontab", class: "code", value: written });
  crontab.spellcheck = false;
  const hint = h("small", {}, t("crontabHint"));

  const shape = shapeOf(written);
  kind.value = shape.kind;
  at.value = shape.at ?? nextHour();
  at.step = at.value.length > 16 ? "1" : "60";
  amount.value = shape.amount ?? "1";
  unit.value = shape.unit ?? "h";
  time.value = shape.time ?? "09:00";
  which.value = shape.which ?? "1";
  weekday.value = shape.weekday ?? "1";
  for (const box of boxes) box.checked = shape.days?.includes(Number(box.value)) ?? true;

  function arrange() {
    const wanted = {
      once: [at],
      every: [amount, unit],
      days: [time, days],
      monthly: which.value.startsWith("#") ? [which, weekday, time] : [which, time],
      cron: [crontab, hint],
    }[kind.value];
    for (const part of [at, amount, unit, which, weekday, time, days, crontab, hint]) {
      part.hidden = !wanted?.some((each) => each === part);
    }
    for (const part of [at, amount, time]) part.disabled = !!part.hidden;
    crontab.required = !crontab.hidden;
    boxes[0].required = !days.hidden && !boxes.some((box) => box.checked);
  }

  /** The expression as it was typed, while another kind stands in its field. @type {string | undefined} */
  let typed;
  let lastKind = kind.value;

  function follow() {
    if (lastKind === "cron") typed = crontab.value;
    else if (kind.value === "cron") crontab.value = typed ?? crontab.value;
    else if (kind.value === lastKind) typed = undefined; // The user has built another schedule.
    if (kind.value === "manual" && lastKind !== "manual") typed ??= crontab.value;
    lastKind = kind.value;
    if (kind.value !== "cron") {
      crontab.value = crontabOf({
        kind: /** @type {Shape["kind"]} */ (kind.value),
        at: at.value,
        amount: amount.value,
        unit: unit.value,
        onTheClock: shape.onTheClock,
        time: time.value,
        days: boxes.filter((box) => box.checked).map((box) => Number(box.value)),
        which: which.value,
        weekday: weekday.value,
      });
    }
    arrange();
  }

  const element = h(
    "fieldset",
    { class: "schedule-fields", oninput: follow },
    h("legend", {}, t("column_schedule")),
    div("row", kind, at, amount, unit, which, weekday, time, crontab, days, hint),
  );
  arrange();
  return element;
}

/** The next whole hour that is not about to pass, as a local date and time. */
export function nextHour() {
  return `${localInput(Date.now() + 1.1 * HOUR_MS).slice(0, -2)}00`;
}

/** @returns {string[][]} */
function daysOfMonth() {
  const dates = Array.from({ length: 31 }, (_, index) => [`${index + 1}`, t("onDate", index + 1)]);
  const weekdays = ["1", "2", "3", "4", "5", "L"].map((nth) => [`#${nth}`, t(`nth_${nth}`)]);
  return [...weekdays, ["L", t("onLastDay")], ...dates];
}

/** @param {string} label @param {Attributes} attributes */
function input(label, attributes) {
  return h("input", { "aria-label": label, required: true, autocomplete: "off", ...attributes });
}

/** @template T @param {string} label @param {readonly T[]} values @param {(value: T) => string} word */
function menu(label, values, word) {
  const choices = values.map((value) => [`${value}`, word(value)]);
  return select({ "aria-label": label }, choices);
}
