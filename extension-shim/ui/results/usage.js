// The chart of tokens by day, and their cost.

import { div, h, render, svg } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { day, dotted, number, t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { cost } from "../lib/money.js";
import { card } from "../lib/widgets.js";

const DAYS = 30;
const HEIGHT = 100;

/** For one task, or with no id for all. @param {AbortSignal} signal @param {string} [taskId] */
export function usageCard(signal, taskId) {
  const figure = h("figure", { class: "chart" });
  live(async () => {
    const { days } = await call("usage.list", { taskId, days: DAYS });
    const totals = days.map(({ total }) => total);
    const peak = Math.max(...totals);
    const sum = totals.reduce((all, total) => all + total);
    const caption = t("usageCaption", totals[DAYS - 1], DAYS, sum);
    const bars = days.map((entry, x) => {
      const height = Math.max(2, (entry.total / (peak || 1)) * HEIGHT);
      const track = { class: "track", x, width: 0.8, height: HEIGHT };
      const bar = {
        ...track,
        class: entry.total ? "spent" : "nothing",
        y: HEIGHT - height,
        height,
      };
      const title = dotted(`${day(entry.day)}: ${number(entry.total)}`, costOf([entry]));
      return svg("g", {}, svg("title", {}, title), svg("rect", track), svg("rect", bar));
    });
    const box = { viewBox: `0 0 ${DAYS - 0.2} ${HEIGHT}`, preserveAspectRatio: "none" };
    render(
      figure,
      spread(caption, peak > 0 && t("usagePeak", peak)),
      sum > 0 && spread(t("costCaption", costOf(days.slice(-1)), DAYS, costOf(days)), false),
      svg("svg", { ...box, role: "img", "aria-label": caption }, bars),
      spread(day(days[0].day), day(days[DAYS - 1].day)),
    );
  }, signal);
  return card(t("tokensByDay"), figure);
}

/** @param {string} left @param {string | false} right */
function spread(left, right) {
  return div("row spread", h("small", {}, left), h("small", {}, right));
}

/** @param {Host.DayTotal[]} days */
function costOf(days) {
  const known = days.reduce((all, { knownCost }) => all + knownCost, 0);
  const isPartial = days.some(({ unpriced }) => unpriced);
  return cost(known, isPartial);
}
