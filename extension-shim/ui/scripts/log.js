// A script's log, and its errors with a link to their line.

import { h, withCode } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { fullTime, language, t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { scriptRoute } from "../lib/routes.js";
import { card, chip, muted, relativeTime, statement } from "../lib/widgets.js";

// As many as the engine keeps.
const LINES_SHOWN = 1000;
/** @type {Intl.DateTimeFormatOptions} */
const TIME = { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" };
const clock = new Intl.DateTimeFormat(language, TIME);
const calendar = new Intl.DateTimeFormat(language, { ...TIME, month: "short", day: "numeric" });

/** @param {AbortSignal} signal @param {string} id */
export function logCard(signal, id) {
  const list = logLines(id, []);
  const nothing = muted(t("noLog"));
  let after = 0;
  let isStale = false;

  const refresh = live(async () => {
    if (isStale) [after, isStale] = [0, false];
    /** @type {Host.LogLine[]} */
    const lines = await call("script.log", { id, after });
    // It follows new lines, unless the user has scrolled up to read.
    const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 30;
    if (after === 0) list.replaceChildren();
    after = lines.at(-1)?.seq ?? after;
    list.append(...lines.map((line) => logLine(id, line)));
    while (list.childElementCount > LINES_SHOWN) list.firstElementChild?.remove();
    nothing.hidden = after > 0;
    list.hidden = after === 0;
    if (isAtEnd) list.scrollTop = list.scrollHeight;
  }, signal);

  return {
    element: card(t("log"), nothing, list),
    /** After a change to the script, which makes the lines so far outdated. */
    reload() {
      isStale = true;
      refresh();
    },
  };
}

/** @param {string} scriptId @param {Host.LogLine[]} lines */
export function logLines(scriptId, lines) {
  const items = lines.map((line) => logLine(scriptId, line));
  return h("ol", { class: "log", tabindex: 0, "aria-label": t("log") }, items);
}

/** @param {string} scriptId @param {Host.LogLine} line */
function logLine(scriptId, { seq, time, level, message, outdated }) {
  const isLinked = level === "error" && !outdated;
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return h(
    "li",
    { class: `level-${level}${outdated ? " outdated" : ""}`, "data-key": seq },
    h("time", { title: fullTime(time) }, isToday ? clock.format(time) : calendar.format(time)),
    h("span", {}, isLinked ? withLineLink(scriptId, message) : message),
  );
}

/** @param {Host.ListedScript} script */
export function errorList({ id, errors }) {
  /** @param {string} [message] */
  const dismiss = (message) => () => call("script.dismissErrors", { id, message });
  return [
    errors.map(({ time, message }) =>
      statement("consent notice bad", `error ${message}`, withLineLink(id, message), [
        h("small", {}, relativeTime(time)),
        chip(t("dismiss"), dismiss(message)),
      ]),
    ),
    errors.length > 1 && h("div", { "data-key": "all" }, chip(t("dismissAll"), dismiss())),
  ];
}

/** An error ends with its line, where that is known. @param {string} scriptId @param {string} message */
function withLineLink(scriptId, message) {
  const [, words, line] = /^(.*) \(line (\d+)\)$/s.exec(message) ?? [];
  if (!line) return withCode(message);
  const link = { class: "to-line", href: scriptRoute(scriptId, line) };
  return [withCode(words), " ", h("a", link, t("lineNumber", line))];
}
