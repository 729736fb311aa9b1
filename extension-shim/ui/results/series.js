// A task's numbers: a chart of each on its page, and a small line elsewhere.

import { chart, extremes, sparkline } from "../lib/chart.js";
import { div, h, render } from "../lib/dom.js";
import { select } from "../lib/forms.js";
import { call, unlessGone } from "../lib/host.js";
import { exactNumber, moment, price, t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { csvButton } from "../lib/saving.js";
import { muted } from "../lib/widgets.js";

const SPANS = ["7", "30", "365", "all"];
const [MINUTE_MS, DAY_MS] = [60_000, 86_400_000];

/** It is hidden while the task has no numbers. @param {AbortSignal} signal @param {() => Host.Task} currentTask */
export function seriesCard(signal, currentTask) {
  const { id } = currentTask();
  const choices = SPANS.map((days) => [days, t(`span_${days}`)]);
  const span = select({ "aria-label": t("chartSpan"), onchange: () => refresh() }, choices, "30");
  const since = () => (span.value === "all" ? 0 : Date.now() - Number(span.value) * DAY_MS);
  const [controls, grid] = [h("span"), div("pair")];
  const element = h(
    "section",
    { class: "card stack tight", "aria-label": t("numbers"), hidden: true },
    div("heading", h("h2", {}, t("numbers")), span, controls),
    grid,
  );
  /** @type {Map<string, ReturnType<typeof panel>>} */
  const panels = new Map();

  const refresh = live(async () => {
    const trends = (await call("task.trends", { id, since: since() }).catch(unlessGone)) ?? [];
    const task = currentTask();
    element.hidden = !trends.length;
    render(
      controls,
      csvButton(task.name, () => call("task.seriesCsv", { id, since: since() })),
    );
    for (const trend of trends) {
      const shown = panels.get(trend.name) ?? panel();
      if (!panels.has(trend.name)) grid.append(shown.element);
      panels.set(trend.name, shown);
      shown.show(trend, task);
    }
  }, signal);
  return element;
}

function panel() {
  const [name, figure, none] = [h("h3", { class: "muted" }), chart(), muted(t("noSamples"))];
  /** @param {Host.Trend} trend @param {Host.Task} task */
  function show(trend, task) {
    const { points } = trend;
    const isWatched = trend.name === "value" && !!task.watch;
    render(name, !isWatched && trend.name);
    figure.element.hidden = !points.length;
    none.hidden = points.length > 0;
    if (!points.length) return;
    const figureOf = writtenLike(trend);
    const thresholds = /** @type {const} */ (["below", "above"]).flatMap((side) => {
      const value = trend[side];
      return value === undefined ? [] : { value, label: t(`watchLimit_${side}`, figureOf(value)) };
    });
    const when = (/** @type {number} */ time) => moment(time - (time % MINUTE_MS), task.timezone);
    const title = isWatched ? task.name : trend.name;
    figure.show({ title, points, thresholds, figure: figureOf, when });
  }
  return { element: h("div", {}, name, figure.element, none), show };
}

/** The newest number, and its small line. @param {Host.Trend} trend */
export function trendLine(trend) {
  const { points } = trend;
  const figure = writtenLike(trend);
  const [low, high] = extremes(points).map(([, value]) => figure(value));
  const latest = trend.text ?? figure(points[points.length - 1][1]);
  const line = sparkline(points, t("trendInWords", low, high));
  return h("span", { class: "trend" }, h("strong", { class: "clipped" }, latest), line);
}

/** With the currency that the page last had. @param {Host.Trend} trend */
function writtenLike({ text = "" }) {
  const parts = /^(\p{Sc}\s?)?([\d.,\s]*\d)(\s?[\p{Sc}%円元])?$/u.exec(text) ?? [];
  const [, before = "", digits = "", after = ""] = parts;
  const format = /[.,]\d\d$/.test(digits) ? price : exactNumber;
  return (/** @type {number} */ value) => `${before}${format(value)}${after}`;
}
