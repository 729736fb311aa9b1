// A task's runs, each with a line of its result. The list is one stop for Tab, and takes the arrows.

import { div, h, render, withCode } from "../lib/dom.js";
import { select } from "../lib/forms.js";
import { call, unlessGone } from "../lib/host.js";
import { dotted, moment, t } from "../lib/i18n.js";
import { inWords } from "../lib/reasons.js";
import { taskRoute } from "../lib/routes.js";
import { clipped, muted, quietButton, statusPill } from "../lib/widgets.js";

const RUNS_AT_A_TIME = 30;
/** @type {Record<string, Host.Methods["run.list"]["params"]>} */
const FILTERS = { all: {}, news: { news: true }, errors: { status: "error" } };

/** @param {() => unknown} changed */
export function runList(changed) {
  let limit = RUNS_AT_A_TIME;
  const choices = Object.keys(FILTERS).map((value) => [value, t(`runFilter_${value}`)]);
  const filter = select({ "aria-label": t("showRuns"), onchange: changed }, choices);
  let isChosen = false;
  filter.oninput = () => (isChosen = true);
  const named = { placeholder: t("searchRuns"), "aria-label": t("searchRuns") };
  const search = h("input", { type: "search", maxlength: 200, oninput: changed, ...named });
  const scroller = h("ol", { "aria-label": t("runs"), onkeydown: moveByKey });
  const footer = div("stack");
  const element = div("card run-list", div("row", h("h2", {}, t("runs")), filter, search));
  element.append(scroller, footer);

  /** @param {string} taskId */
  async function load(taskId) {
    const query = { ...FILTERS[filter.value], taskId, search: search.value, limit };
    return (await call("run.list", query).catch(unlessGone)) ?? [];
  }

  /** @param {Host.Task} task @param {Host.ListedRun[]} runs @param {string} [chosenId] */
  function show(task, runs, chosenId) {
    const stop = runs.find(({ id }) => id === chosenId) ?? runs[0];
    const items = runs.map((run) => item(task, run, run.id === chosenId, run === stop));
    const more = () => (limit = Math.min(limit + RUNS_AT_A_TIME, 1000));
    render(scroller, items);
    render(
      footer,
      runs.length === limit && quietButton(t("olderRuns"), more),
      !runs.length && muted(t("noResultMatches")),
    );
  }

  /** Until the user has chosen. @param {"all" | "news"} usual */
  function suggest(usual) {
    if (!isChosen) filter.value = usual;
  }

  const isSifted = () => (isChosen && filter.selectedIndex > 0) || search.value.trim() !== "";
  return { element, load, show, suggest, isSifted };
}

/** @param {Host.Task} task @param {Host.Run} run */
export function when(task, run) {
  const time = run.starttime ?? run.scheduledAt ?? run.endtime;
  return time === undefined ? t("notStarted") : moment(time, task.timezone);
}

/** @param {Host.Task} task @param {Host.ListedRun} run @param {boolean} isChosen @param {boolean} isStop */
function item(task, run, isChosen, isStop) {
  const remarks = dotted(
    run.attempt && t("attempt", run.attempt),
    run.quiet && t("quietRun"),
    run.deliveries?.some(({ status }) => status === "failed") && t("notAllSent"),
    run.error && inWords(run.reason ?? run.error),
  );
  const link = h(
    "a",
    { href: taskRoute(task.id, run.id), "aria-current": isChosen, tabindex: isStop ? 0 : -1 },
    h(
      "time",
      {},
      when(task, run),
      !run.read && h("span", { class: "unseen" }, ` (${t("unread")})`),
    ),
    statusPill(run.status),
    remarks && clipped(withCode(remarks), "muted"),
    run.line && clipped(run.line, "line"),
  );
  return h("li", { "data-key": run.id, class: run.read ? undefined : "unread" }, link);
}

/** @param {KeyboardEvent} event */
function moveByKey(event) {
  const links = [.../** @type {Element} */ (event.currentTarget).querySelectorAll("a")];
  const at = links.indexOf(/** @type {HTMLAnchorElement} */ (event.target));
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: links.length - 1 }[event.key];
  if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  links[to]?.focus();
  // In place, so that Back does not go through each run that was passed.
  if (links[to]) location.replace(links[to].href);
}
