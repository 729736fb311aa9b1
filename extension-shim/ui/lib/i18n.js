// Words and figures in the browser's language.

import { reasonsLoaded } from "./reasons.js";

await reasonsLoaded;

/** @param {string} key @param {(string | number)[]} values */
export function t(key, ...values) {
  const words = values.map((value) => (typeof value === "number" ? number(value) : value));
  return chrome.i18n.getMessage(key, words);
}

/** That of the messages, which is English if the browser's own has none. */
export const language = chrome.i18n.getMessage("languageTag");
document.documentElement.lang = language;

// The browser's region still orders day and month.
const browserLanguage = chrome.i18n.getUILanguage();
const locale = browserLanguage.startsWith(language) ? browserLanguage : language;

/** @type {Intl.DateTimeFormatOptions} */
const DAY = { month: "short", day: "numeric" };
/** @type {Intl.DateTimeFormatOptions} */
const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
/** @type {Intl.DateTimeFormatOptions} */
const MOMENT = { ...DAY, ...CLOCK, weekday: "short" };
const dayFormat = new Intl.DateTimeFormat(locale, { ...DAY, timeZone: "UTC" });
const fullFormat = new Intl.DateTimeFormat(locale, { dateStyle: "full", timeStyle: "long" });
const relativeFormat = new Intl.RelativeTimeFormat(locale, { style: "short" });

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
];

export const number = new Intl.NumberFormat(locale).format;
export const roughNumber = new Intl.NumberFormat(locale, { notation: "compact" }).format;
export const fullTime = fullFormat.format;

/** A number that a task has found, with none of its digits rounded away. */
export const exactNumber = new Intl.NumberFormat(locale, { maximumSignificantDigits: 15 }).format;
export const price = new Intl.NumberFormat(locale, {
  minimumFractionDigits: 2,
  maximumFractionDigits: 8,
}).format;
export const timeOfDay = new Intl.DateTimeFormat(locale, CLOCK).format;

/** @param {string | number} isoDay Or its start in UTC. */
export function day(isoDay) {
  return dayFormat.format(new Date(isoDay));
}

/** As a heading. @param {string} isoDay */
export function dayInFull(isoDay) {
  const today = localInput(Date.now()).slice(0, 10);
  const ago = (Date.parse(today) - Date.parse(isoDay)) / UNITS[0][1];
  const year = isoDay.slice(0, 4) === today.slice(0, 4) ? undefined : "numeric";
  const format = /** @type {const} */ ({ ...DAY, weekday: "long", year, timeZone: "UTC" });
  const date = new Date(isoDay).toLocaleDateString(locale, format);
  return ago === 0 || ago === 1 ? dotted(t(ago ? "yesterday" : "today"), date) : date;
}

/** @param {number} index From Sunday, which is 0. @param {"short" | "long"} length */
export function weekday(index, length) {
  const aSunday = 4;
  return new Date(1970, 0, aSunday + index).toLocaleDateString(locale, { weekday: length });
}

/** As the value of a `datetime-local` input. @param {number} time @param {string} [zone] */
export function localInput(time, zone) {
  const timeZone = zone && isKnownZone(zone) ? zone : undefined;
  // Swedish writes dates and times as ISO does.
  return new Date(time).toLocaleString("sv", { timeZone }).replace(" ", "T").slice(0, 16);
}

/** @type {Map<string, Intl.DateTimeFormat>} */
const momentFormats = new Map();

/**
 * With seconds if there are any, and with the year if it may not be this one.
 * @param {number} time @param {string} [timeZone]
 */
export function moment(time, timeZone) {
  const options = { ...MOMENT };
  if (new Date(time).getFullYear() !== new Date().getFullYear()) options.year = "numeric";
  if (time % 60_000 >= 1000) options.second = "2-digit";
  if (timeZone && isKnownZone(timeZone)) {
    Object.assign(options, { timeZone, timeZoneName: "short" });
  }
  const key = JSON.stringify(options);
  const format = momentFormats.get(key) ?? new Intl.DateTimeFormat(locale, options);
  momentFormats.set(key, format);
  return format.format(time);
}

/** The engine's list of zones may be newer than the browser's. @param {string} timeZone */
function isKnownZone(timeZone) {
  try {
    return !!new Date().toLocaleDateString(locale, { timeZone });
  } catch {
    return false;
  }
}

/** @param {number} time */
export function fromNow(time) {
  const ahead = time - Date.now();
  // What would round to “60 min.” or “24 hr.” takes the larger unit.
  const found = UNITS.find(([, length]) => Math.abs(ahead) >= length * 0.98);
  if (!found) return t(ahead > 0 ? "inAMoment" : "justNow");
  return relativeFormat.format(Math.round(ahead / found[1]), found[0]);
}

/** @param {number} milliseconds */
export function duration(milliseconds) {
  if (milliseconds < 100) return measure(Math.round(milliseconds), "millisecond");
  const seconds = milliseconds / 1000;
  return seconds < 120 ? measure(seconds, "second") : measure(seconds / 60, "minute");
}

/** @param {number} bytes */
export function size(bytes) {
  if (bytes < 1000) return measure(bytes, "byte");
  return bytes < 1e6 ? measure(bytes / 1000, "kilobyte") : measure(bytes / 1e6, "megabyte");
}

/**
 * A script's own translation of its name or description.
 * @param {Record<string, string>} translations @param {string} original
 */
export function translated(translations, original) {
  return translations[language.toLowerCase()] || translations[language.slice(0, 2)] || original;
}

/** Those that there are, as one line. @param {unknown[]} facts */
export function dotted(...facts) {
  return facts.filter(Boolean).join(" · ");
}

/** @param {number} amount @param {string} unit */
function measure(amount, unit) {
  const unitDisplay = unit === "byte" ? "narrow" : "short";
  return amount.toLocaleString(locale, {
    style: "unit",
    unit,
    unitDisplay,
    maximumFractionDigits: 1,
  });
}
