// What models have cost, by day: in dollars, and in tokens.

import { chart } from "../lib/chart.js";
import { div, h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { day, dotted, t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { cost, dollars } from "../lib/money.js";
import { csvButton } from "../lib/saving.js";

/** @import {Plot} from "../lib/chart.js" */

const DAYS = 30;

/** For one task, or with no id for all. @param {AbortSignal} signal @param {string} [taskId] */
export function usageCard(signal, taskId) {
  const [query, heading, total, figure] = [{ taskId, days: DAYS }, h("h2"), h("small"), chart()];
  const csv = csvButton(t("usageFile"), () => call("usage.csv", query));
  const element = h("section", { class: "card stack tight" }, div("heading", heading, csv));
  element.append(figure.element, total);
  live(async () => {
    const report = await call("usage.list", query);
    const plot = plotOf(report, !taskId);
    const tokens = report.days.reduce((all, { total }) => all + total, 0);
    element.ariaLabel = plot.title;
    render(heading, plot.title);
    render(total, t("usageTotal", DAYS, tokens, costOf(report.days)));
    figure.show(plot);
  }, signal);
  return element;
}

/** In tokens, if no price is known. @param {Host.UsageReport} report @param {boolean} isOfAll @returns {Plot} */
function plotOf({ days, dailyCostLimit, dailyTokenLimit }, isOfAll) {
  const isPriced = days.some(({ knownCost }) => knownCost) || !days.some(({ total }) => total);
  const figure = isPriced ? dollars : (/** @type {number} */ total) => t("tokenCount", total);
  const limit = isOfAll && (isPriced ? dailyCostLimit : dailyTokenLimit);
  return {
    title: t(isPriced ? "costByDay" : "tokensByDay"),
    points: days.map((each) => [Date.parse(each.day), isPriced ? each.knownCost : each.total]),
    thresholds: limit ? [{ value: limit, label: t("dailyLimit", figure(limit)) }] : [],
    floor: 0,
    figure,
    when: day,
    remark: (index) => {
      const { total, unpriced } = days[index];
      return dotted(isPriced && t("tokenCount", total), unpriced && costOf([days[index]]));
    },
  };
}

/** @param {Host.DayTotal[]} days */
function costOf(days) {
  const known = days.reduce((all, { knownCost }) => all + knownCost, 0);
  const isPartial = days.some(({ unpriced }) => unpriced);
  return cost(known, isPartial);
}
