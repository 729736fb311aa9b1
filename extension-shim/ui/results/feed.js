// The Results page: trouble first, then the numbers, then what the tasks have found, by day.

import { div, h, render, withCode } from "../lib/dom.js";
import { checkbox, isChecked, searchBox } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { dayInFull, dotted, t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { currentRoute, resultsRoute, taskRoute, tasksRoute } from "../lib/routes.js";
import { button, clipped, emptyState, quietButton, titledView } from "../lib/widgets.js";
import { trouble, troubleButtons } from "../tasks/controls.js";
import { welcome } from "../tasks/welcome.js";
import { readingMarks } from "./reading.js";
import { trendLine } from "./series.js";
import { storyItem } from "./story.js";

const STORIES_AT_A_TIME = 100;
const MOST_STORIES = 1000;
const TASKS_OFFERED = 1000;
// After this long, answers are shown as they were written until they have been rendered.
const RENDER_WAIT_MS = 700;

/** @param {AbortSignal} signal */
export function resultsView(signal) {
  const { query } = currentRoute();
  let [taskId, limit] = [query.get("task") ?? "", STORIES_AT_A_TIME];
  const search = searchBox(t("searchResults"), query.get("search"), sift, signal);
  search.maxLength = 200;
  const tasks = h("select", { "aria-label": t("resultsOf") });
  const onlyUnread = checkbox(t("unread"), { checked: query.has("unread"), onchange: sift });
  const [allRead, page] = [h("span"), div("stack")];
  /** Those that were unread during this visit keep their mark. @type {Set<string>} */
  const fresh = new Set();
  /** @type {Set<string>} */
  const unfolded = new Set();
  /** Of each text, once it is asked for. @type {Map<string, string | undefined>} */
  const html = new Map();
  const watchForReading = readingMarks(signal);

  tasks.onchange = () => {
    taskId = tasks.value;
    sift();
  };
  tasks.onfocus = tasks.onpointerenter = () => offerTasks();

  function sift() {
    const unread = isChecked(onlyUnread) ? "1" : "";
    const route = resultsRoute({ search: search.value, task: taskId, unread });
    if (!signal.aborted) history.replaceState(history.state, "", route);
    limit = STORIES_AT_A_TIME;
    refresh();
  }

  async function offerTasks() {
    const names = await call("task.names", { limit: TASKS_OFFERED, also: taskId || undefined });
    const choices = [["", t("allTasks")], ...names].map(([value, name]) =>
      h("option", { value, "data-key": value }, name),
    );
    render(tasks, choices);
    tasks.value = taskId;
  }

  /** @param {Host.Story[]} stories */
  async function renderTexts(stories) {
    const texts = [
      ...new Set(stories.flatMap(({ text }) => (text && !html.has(text) ? text : []))),
    ];
    if (!texts.length) return;
    for (const text of texts) html.set(text, undefined);
    const rendering = call("run.render", { texts }).then((rendered) => {
      for (const [at, text] of texts.entries()) html.set(text, rendered[at]);
      refresh();
    });
    await Promise.race([rendering, new Promise((go) => setTimeout(go, RENDER_WAIT_MS))]);
  }

  /** @param {Host.Day} day */
  function section({ day, stories, more, quiet, quietTasks = [] }) {
    const items = stories.map((story) =>
      storyItem(story, fresh.has(story.ids[0]), html.get(story.text ?? "")),
    );
    const leftOut = more.map(({ taskId: task, taskName, count }) =>
      h("a", { href: resultsRoute({ task }) }, t("moreFromTask", count, taskName)),
    );
    const ontoggle = (/** @type {any} */ { target }) => {
      if (target.open) unfolded.add(day);
      else unfolded.delete(day);
      refresh();
    };
    const summary = h("summary", {}, t("quietRuns", quiet));
    const counts = h("ul", { class: "row" }, quietTasks.map(quietCount));
    return h(
      "section",
      { class: "day", "data-key": day, "aria-label": dayInFull(day) },
      h(
        "header",
        {},
        h("h2", {}, dayInFull(day)),
        quiet > 0 && h("details", { ontoggle }, summary, counts),
      ),
      items.length > 0 && h("ol", { class: "card flush" }, items),
      leftOut.length > 0 && div("row left-out", leftOut),
    );
  }

  async function markAllRead() {
    await call("run.markRead");
    fresh.clear();
  }

  const refresh = live(async () => {
    const filter = { taskId: taskId || undefined, search: search.value };
    const unread = isChecked(onlyUnread);
    const [feed, { failing }] = await Promise.all([
      call("run.feed", { ...filter, unread, limit, unfolded: [...unfolded] }),
      call("task.summary"),
      tasks.hasChildNodes() || offerTasks(),
    ]);
    const stories = feed.days.flatMap((day) => day.stories);
    for (const { ids, read } of stories) if (!read) fresh.add(ids[0]);
    await renderTexts(stories);
    const isSifted = !!(taskId || search.value.trim() || unread);
    const older = () => (limit += STORIES_AT_A_TIME);
    const hasUnread = feed.unread > 0 || stories.some(({ ids }) => fresh.has(ids[0]));
    render(allRead, hasUnread && button(t("markAllRead"), markAllRead));
    render(
      page,
      !isSifted && troubles(failing),
      feed.tiles.length > 0 &&
        h("ul", { class: "tiles", "aria-label": t("numbers") }, feed.tiles.map(tile)),
      feed.days.map(section),
      !stories.length && nothing(isSifted, tasks.length > 1),
      feed.hasMore && limit < MOST_STORIES && quietButton(t("olderResults"), older),
    );
    // Among the unread alone, one that is marked would vanish while it is being read.
    for (const { ids, read } of unread ? [] : stories) {
      const element = !read && page.querySelector(`.story[data-key="${CSS.escape(ids[0])}"]`);
      if (element) watchForReading(element, ids);
    }
  }, signal);

  return titledView(t("tab_results"), [search, tasks, onlyUnread, allRead], page);
}

/** @param {Host.Selection} failing */
function troubles({ total, tasks }) {
  if (!total) return null;
  const items = tasks.map((task) =>
    h(
      "li",
      { class: "trouble", "data-key": task.id },
      h("a", { class: "clipped", href: taskRoute(task.id) }, task.name),
      h("span", { class: "words" }, withCode(trouble(task))),
      div("row", troubleButtons(task)),
    ),
  );
  const all = tasksRoute({ group: "failing" });
  return h(
    "section",
    { class: "notice bad troubles", "data-key": "troubles", "aria-label": t("group_failing") },
    h("ul", {}, items),
    total > tasks.length && h("a", { href: all }, t("andMore", total - tasks.length)),
  );
}

/** @param {Host.Tile} tile */
function tile({ taskId, taskName, trend }) {
  const name = dotted(taskName, trend.name !== "value" && trend.name);
  const link = h("a", { class: "card", href: taskRoute(taskId) }, clipped(name), trendLine(trend));
  return h("li", { "data-key": taskId }, link);
}

/** @param {Host.RunCount} quiet */
function quietCount({ taskId, taskName, count, status }) {
  const pill = h("span", { class: `pill ${status}` }, `${t(`status_${status}`)} ${count}`);
  return h("li", {}, h("a", { href: taskRoute(taskId) }, taskName), " ", pill);
}

/** @param {boolean} isSifted @param {boolean} hasTasks */
function nothing(isSifted, hasTasks) {
  if (isSifted) return emptyState(t("noResultMatches"), t("noResultMatchesAdvice"));
  return hasTasks ? emptyState(t("noResults"), t("noResultsAdvice")) : welcome();
}
