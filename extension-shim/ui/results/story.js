// One run's news on the Results page, with its answer, change, data or files in place.

import { div, h, withCode } from "../lib/dom.js";
import { exactNumber, fullTime, t, timeOfDay } from "../lib/i18n.js";
import { inWords } from "../lib/reasons.js";
import { taskRoute } from "../lib/routes.js";
import { changedWords } from "../watch/change.js";
import { answer, outsideLink } from "./answer.js";
import { runFiles } from "./files.js";

/** @param {Host.Story} story @param {boolean} isNew @param {string} [html] Of its text. */
export function storyItem(story, isNew, html) {
  const { ids, taskId, taskName, time, error, text, data, change, files } = story;
  const route = taskRoute(taskId, ids[0]);
  const remarks = [
    ids.length > 1 && h("small", {}, t("timesInARow", ids.length)),
    story.isUndelivered && h("span", { class: "pill bad" }, t("notAllSent")),
    story.isCut && h("a", { href: route }, t("readAll")),
    change && outsideLink(change.url, t("watchOpenPage")),
  ];
  return h(
    "li",
    { class: `story ${error ? "bad" : ""} ${isNew ? "unread" : ""}`, "data-key": ids[0] },
    h("time", { title: fullTime(time) }, timeOfDay(time)),
    h(
      "h3",
      {},
      h("a", { href: route, title: taskName }, taskName),
      isNew && h("span", { class: "unseen" }, ` (${t("unread")})`),
    ),
    div(
      "told",
      error && h("p", {}, h("strong", {}, t("status_error")), " ", withCode(inWords(error))),
      change && changedWords(change),
      text && (html ? answer(html) : div("answer plain", text)),
      data !== undefined && dataInPlace(data),
      files && runFiles(taskId, files),
    ),
    div("row remarks", remarks),
  );
}

/** @param {unknown} data */
function dataInPlace(data) {
  if (!data || typeof data !== "object" || Array.isArray(data)) return h("p", {}, spelled(data));
  const pairs = Object.entries(data).map(([name, value]) =>
    h("div", {}, h("dt", {}, name), h("dd", {}, spelled(value))),
  );
  return h("dl", { class: "facts" }, pairs);
}

/** @param {unknown} value @returns {string} */
function spelled(value) {
  // A whole number may be a year or an id, which takes no commas.
  if (typeof value === "number") return Number.isInteger(value) ? `${value}` : exactNumber(value);
  if (Array.isArray(value) && value.length) return value.map(spelled).join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}
