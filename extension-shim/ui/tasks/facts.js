// What a task is, as a list of facts.

/** @import {Child} from "../lib/dom.js" */
import { h } from "../lib/dom.js";
import { dotted, duration, moment, t } from "../lib/i18n.js";
import { scriptRoute } from "../lib/routes.js";
import { clipped } from "../lib/widgets.js";
import { outsideLink } from "../results/answer.js";
import { stepList } from "../steps/sentence.js";
import { targetInWords } from "../watch/fields.js";
import { pickAgainButton } from "../watch/stopped.js";
import { nextRun } from "./next-run.js";

/** @param {Host.Row} row @param {boolean} offersPicking */
export function facts(row, offersPicking) {
  const { task } = row;
  const isInternal = task.mode === "internal";
  const isAhead = task.nextruntime !== undefined && !row.openStatus;
  const at = (/** @type {number | undefined} */ time) => !!time && moment(time, task.timezone);
  const skills = task.skills === "auto" ? t("allSkills") : task.skills?.join(", ");
  return h(
    "dl",
    { class: "card facts", "data-key": "facts" },
    fact(t("column_schedule"), h("span", { title: task.crontab }, row.schedule)),
    fact(t("timezone"), task.timezone),
    fact(t("column_next"), [nextRun(row), isAhead && [" ", h("small", {}, at(task.nextruntime))]]),
    fact(t("until"), at(task.until)),
    fact(t("jitterFact"), !!task.jitterSeconds && duration(task.jitterSeconds * 1000)),
    fact(t("retryFact"), retries(task.retry)),
    fact(t("tellMe"), audience(task)),
    fact(
      t("column_script"),
      row.scriptName && h("a", { href: scriptRoute(task.scriptId ?? "") }, clipped(row.scriptName)),
    ),
    fact(t("madeBy"), task.assistant && t("anAssistant", task.assistant)),
    fact(t("assistants"), task.shared && t("sharedFact")),
    fact(t("stepsSites"), !isInternal && task.browserHosts?.join(", ")),
    fact(t("mendFact"), task.mend && (task.modelId ?? t("byDefault"))),
    fact(t("stepsTitle"), task.steps && stepList(task.steps)),
    fact(t("watchUrl"), task.watch?.url && outsideLink(task.watch.url, task.watch.url)),
    fact(
      t("watchPart"),
      task.watch && [watched(task.watch), " ", offersPicking && pickAgainButton(task, "chip")],
    ),
    fact(t("watchCondition"), task.watch && condition(task.watch)),
    isInternal
      ? [
          fact(t("model"), task.modelId ?? t("byDefault")),
          fact(t("skills"), skills),
          fact(t("mcpServers"), task.mcp?.join(", ")),
          fact(t(task.browserActs ? "actsOnHosts" : "browserHosts"), task.browserHosts?.join(", ")),
          fact(t("folder"), task.folder),
          fact(t("prompt"), task.prompt, "prompt"),
          fact(t("outputSchema"), JSON.stringify(task.outputSchema), "prompt"),
        ]
      : task.mode === "event" && fact(t("eachRun"), t("callsScript")),
    task.mode === "notice" &&
      !task.watch &&
      !task.steps &&
      fact(t("reminder"), task.prompt, "prompt"),
  );
}

/** @param {Host.Retry} [retry] */
function retries(retry) {
  return (
    !!retry?.times && t("retryInWords", retry.times, duration((retry.delaySeconds ?? 60) * 1000))
  );
}

/** @param {Host.Task} task */
function audience({ notify, deliver = [], notifyOn = "always" }) {
  const ways = [...(notify ? [t("byNotification")] : []), ...deliver];
  return ways.length > 0 && `${t(`notifyOn_${notifyOn}`)} · ${ways.join(", ")}`;
}

/** @param {Host.Watch} watch */
function watched({ selector, path, target }) {
  const code = selector ?? path ?? target?.selector;
  return code ? h("code", {}, code) : target ? targetInWords(target) : t("pickWhole");
}

/** @param {Host.Watch} watch */
function condition({ as: way = "text", when = {} }) {
  const limits = Object.entries(when).map(([key, value]) => t(`watchLimit_${key}`, value));
  return dotted(...limits) || (way !== "text" && t(`watchAny_${way}`));
}

/** @param {string} name @param {Child} value @param {string} [style] */
function fact(name, value, style) {
  const entry = { class: style, "data-key": name };
  return value && h("div", entry, h("dt", {}, name), h("dd", {}, value));
}
