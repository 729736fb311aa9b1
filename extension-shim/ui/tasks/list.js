// The table of tasks. The engine searches and pages, so any number of tasks costs the same here.

import { div, h, render, withCode } from "../lib/dom.js";
import { searchBox, select } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { language, number, roughNumber, t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { currentRoute, taskRoute, tasksRoute } from "../lib/routes.js";
import {
  button,
  clipped,
  emptyState,
  icon,
  iconButton,
  notice,
  pager,
  titledView,
} from "../lib/widgets.js";
import { trendLine } from "../results/series.js";
import { limitInWords, pauseSwitch, runControl, trouble, troubleButtons } from "./controls.js";
import { openTaskForm } from "./form.js";
import { nextRun } from "./next-run.js";
import { welcome } from "./welcome.js";

const PAGE_SIZE = 50;
const GROUPS = /** @type {const} */ (["all", "failing", "waiting", "paused"]);
const COLUMNS = ["enabled", "name", "script", "schedule", "next", "recent", "tokens", "run"];

/** @param {AbortSignal} signal */
export function tasksView(signal) {
  const { query } = currentRoute();
  let page = Math.max(0, Number.parseInt(query.get("page") ?? "", 10) - 1 || 0);
  const search = searchBox(t("searchTasks"), query.get("search"), () => turnTo(0), signal);
  const group = select(
    { "aria-label": t("showGroup"), onchange: () => turnTo(0) },
    GROUPS.map((value) => [value, t(`group_${value}`)]),
    query.get("group"),
  );
  const results = div("stack");

  /** Kept in the address, so that Back from a task returns to the same rows. @param {number} to */
  function turnTo(to) {
    page = to;
    const route = tasksRoute({
      search: search.value,
      group: group.selectedIndex ? group.value : "",
      page: page ? `${page + 1}` : "",
    });
    if (!signal.aborted) history.replaceState(history.state, "", route);
    scrollTo(0, 0);
    refresh();
  }

  const refresh = live(async () => {
    const filter = { search: search.value, group: GROUPS[group.selectedIndex] };
    const offset = page * PAGE_SIZE;
    const shape = { offset, limit: PAGE_SIZE, language, abridge: true };
    const table = await call("task.table", { ...filter, ...shape });
    if (table.rows.length) render(results, filled(table, offset, turnTo));
    else if (offset) turnTo(Math.max(0, Math.ceil(table.total / PAGE_SIZE) - 1));
    else if (filter.search || filter.group !== "all") {
      const isWell = !filter.search && filter.group === "failing";
      const advice = t(isWell ? "nothingFailingAdvice" : "noMatchesAdvice");
      render(results, emptyState(t(isWell ? "nothingFailing" : "noMatches"), advice));
    } else render(results, welcome());
  }, signal);

  const create = button([icon("plus"), t("newTask")], () => openTaskForm(), { class: "primary" });
  return titledView(t("tab_tasks"), [search, group, create], results);
}

/** @param {Host.Table} table @param {number} offset @param {(page: number) => void} turnTo */
function filled(table, offset, turnTo) {
  const { rows, total, limitReason, totalToday, dailyTokenLimit } = table;
  const settings = h("a", { href: "#/settings" }, t("changeLimits"));
  return [
    limitReason && notice("warn", limitInWords(limitReason), " ", settings),
    // Above the table and always in view, so that it is near by mouse and by Tab.
    pager({ offset, size: PAGE_SIZE, total }, (to) => turnTo(to / PAGE_SIZE)),
    grid(rows, limitReason),
    h("small", {}, t("tokensToday", totalToday, dailyTokenLimit)),
  ];
}

/** @param {Host.Row[]} rows @param {Host.Reason} [sharedLimit] The one that is said above the table. */
function grid(rows, sharedLimit) {
  const titles = COLUMNS.map((name) =>
    h("th", { class: name, scope: "col" }, h("span", {}, t(`column_${name}`))),
  );
  const table = h(
    "table",
    { class: "tasks", "aria-label": t("tab_tasks") },
    h("thead", {}, h("tr", {}, titles)),
    h("tbody", {}, ...rows.map((row) => line(row, sharedLimit))),
  );
  return h("div", { class: "card flush", "data-key": "table" }, table);
}

/** @param {Host.Row} row @param {Host.Reason} [sharedLimit] */
function line(row, sharedLimit) {
  const { task } = row;
  const ownLimit = row.limitReason?.code !== sharedLimit?.code && row.limitReason;
  const { symbol, label, work } = runControl(row);
  const cells = [
    pauseSwitch(task),
    [
      div(
        "named",
        h("a", { class: "clipped", href: taskRoute(task.id), title: task.name }, task.name),
        row.trend && trendLine(row.trend),
      ),
      row.failing &&
        div("trouble", clipped(withCode(trouble(task)), "reason"), troubleButtons(task)),
      !row.failing && task.pausedReason && clipped(withCode(trouble(task)), "reason muted"),
      ownLimit && clipped(t("group_spent"), "reason warn", limitInWords(ownLimit)),
    ],
    clipped(row.scriptName ?? task.assistant ?? "—", "muted"),
    [clipped(row.schedule), task.timezone && clipped(task.timezone, "reason muted")],
    nextRun(row),
    strip(row.recent),
    h("span", { title: number(row.tokensToday) }, tokens(row)),
    iconButton(symbol, label, work, { "aria-label": `${label}: ${task.name}` }),
  ];
  return h(
    "tr",
    { "data-key": task.id, class: task.nextruntime ? undefined : "idle" },
    cells.map((cell, index) => h("td", { class: COLUMNS[index] }, cell)),
  );
}

/** @param {Host.Row} row */
function tokens({ tokensToday }) {
  return tokensToday ? roughNumber(tokensToday) : h("span", { class: "muted" }, "—");
}

/** @param {Host.Run["status"][]} newestFirst */
function strip(newestFirst) {
  const counts = [...Map.groupBy(newestFirst, (status) => status)].map(
    ([status, runs]) => `${t(`status_${status}`)} ${runs.length}`,
  );
  const label = counts.join(", ") || t("noRuns");
  const marks = newestFirst.map((status) => h("i", { class: status }));
  return h("span", { class: "strip", role: "img", title: label, "aria-label": label }, marks);
}
