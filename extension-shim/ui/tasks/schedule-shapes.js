// The schedules that the form has words for, from a crontab and back. The engine checks them all.

/**
 * @typedef {object} Shape
 * @property {"once" | "every" | "days" | "monthly" | "manual" | "cron"} kind
 * @property {string} [at] A local date and time.
 * @property {string} [amount]
 * @property {string} [unit] `s`, `m`, `h` or `d`.
 * @property {boolean} [onTheClock] The interval was written as cron, so it counts from the hour.
 * @property {string} [time]
 * @property {number[]} [days] From Sunday, which is 0.
 * @property {string} [which] A day of the month, `L`, `#1` to `#5`, or `#L` for the last weekday.
 * @property {string} [weekday]
 */

const DAY_NAMES = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
/** @type {Record<string, number>} */
const SECONDS = { d: 86_400, h: 3600, m: 60, s: 1 };
/** @type {Record<string, string>} */
const SHORTHANDS = {
  "@hourly": "0 * * * *",
  "@daily": "0 0 * * *",
  "@midnight": "0 0 * * *",
  "@weekly": "0 0 * * 0",
  "@monthly": "0 0 1 * *",
};

/** @param {string} crontab @returns {Shape} */
export function shapeOf(crontab) {
  const tidy = crontab.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");
  const text = SHORTHANDS[tidy] ?? tidy.replaceAll("?", "*");
  if (text === "@manual") return { kind: "manual" };
  const at = /^@at (\d{4}-\d\d-\d\d)[t ](\d\d:\d\d(?::\d\d)?)$/.exec(text);
  if (at) return { kind: "once", at: `${at[1]}T${at[2]}` };
  return interval(text) ?? clockInterval(text) ?? timeOfDay(text) ?? { kind: "cron" };
}

/** Empty while a part of it is. @param {Shape} shape */
export function crontabOf({ kind, at, amount, unit, onTheClock, time, days, which, weekday }) {
  if (kind === "manual") return "@manual";
  if (kind === "once") return at ? `@at ${at}` : "";
  if (kind === "every") {
    const step = Number(amount);
    if (onTheClock && Number.isInteger(step) && step > 0) {
      if (unit === "m" && step < 60 && 60 % step === 0) return `*/${step} * * * *`;
      if (unit === "h" && step < 24 && 24 % step === 0) return `0 */${step} * * *`;
    }
    return amount ? `@every ${amount}${unit}` : "";
  }
  if (!time) return "";
  const clock = time.split(":").map(Number).reverse().join(" ");
  if (kind === "days") {
    const listed = days?.toSorted().join(",").replace("0,1,2,3,4,5,6", "*");
    return listed ? `${clock} * * ${listed.replace(/^1,2,3,4,5$/, "1-5")}` : "";
  }
  if (!which?.startsWith("#")) return `${clock} ${which} * *`;
  return `${clock} * * ${weekday}${which.replace("#L", "L")}`;
}

/** @param {string} text @returns {Shape | undefined} */
function interval(text) {
  if (!/^@every( ?\d+ ?(d|h|m|s|days?|hours?|minutes?|seconds?))+$/.test(text)) return;
  let seconds = 0;
  for (const [, count, unit] of text.matchAll(/(\d+) ?([dhms])/g)) {
    seconds += Number(count) * SECONDS[unit];
  }
  const [unit, size] = Object.entries(SECONDS).find(([, size]) => seconds % size === 0) ?? ["s", 1];
  return { kind: "every", amount: `${seconds / size}`, unit };
}

/** A step that does not divide the hour or the day is no even interval. @param {string} text @returns {Shape | undefined} */
function clockInterval(text) {
  const [found, isHours, amount = "1"] = /^(0 )?\*(?:\/(\d+))?(?: \*){3,4}$/.exec(text) ?? [];
  if (!found || text.split(" ").length !== 5 || (isHours ? 24 : 60) % Number(amount) !== 0) return;
  return { kind: "every", amount, unit: isHours ? "h" : "m", onTheClock: true };
}

/** @param {string} text @returns {Shape | undefined} */
function timeOfDay(text) {
  const [found, minute, hour, date, names] = /^(\d\d?) (\d\d?) (\S+) \* (\S+)$/.exec(text) ?? [];
  if (!found) return;
  const time = `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
  const week = DAY_NAMES.reduce((all, name, day) => all.replaceAll(name, `${day}`), names);
  if (week === "*" && /^(\d\d?|l)$/.test(date)) {
    return { kind: "monthly", time, which: date === "l" ? "L" : `${Number(date)}` };
  }
  if (date !== "*") return;
  const [, weekday, nth] = /^([0-7])(#[1-5]|l)$/.exec(week) ?? [];
  if (weekday) {
    const which = nth.replace("l", "#L");
    return { kind: "monthly", time, which, weekday: `${Number(weekday) % 7}` };
  }
  const spans = week.replace("*", "0-6").split(",");
  if (!spans.every((span) => /^[0-7](-[0-7])?$/.test(span))) return;
  return { kind: "days", time, days: [...new Set(spans.flatMap(daysIn))].sort() };
}

/** A span may wrap round, as `5-1` does. @param {string} span */
function daysIn(span) {
  const [first, last = first] = span.split("-").map(Number);
  const length = last - first + (last < first ? 8 : 1);
  return Array.from({ length }, (_, step) => (first + step) % 7);
}
