// A number over time, as a line. An unseen slider lies over it, so that the keyboard and a screen
// reader can go through its points as a pointer does.

import { div, h, render, svg } from "./dom.js";
import { dotted, t } from "./i18n.js";

/**
 * @typedef {[number, number]} Point A time and a number.
 * @typedef {object} Plot
 * @property {string} title
 * @property {Point[]} points Oldest first, and at least one.
 * @property {{value: number, label: string}[]} thresholds
 * @property {(value: number) => string} figure
 * @property {(time: number) => string} when
 * @property {number} [floor] The foot of the chart, if it is not the lowest number.
 * @property {(index: number) => string | false | undefined} [remark]
 */

// Of the height, above the highest point and below the lowest.
const MARGIN = 12;
// A threshold that is this many times further off than the numbers are apart would flatten them.
const FAR_OFF = 8;

export function chart() {
  const element = h("figure", { class: "chart" });
  /** @type {Plot} */
  let plot;
  /** The time that is pointed at. With none, it is the newest. @type {number | undefined} */
  let chosen;

  /** @param {number | undefined} time */
  function choose(time) {
    chosen = time;
    draw();
  }

  function draw() {
    const { title, points, figure, when, remark } = plot;
    const index = chosen === undefined ? points.length - 1 : nearest(points, chosen);
    const [time, value] = points[index];
    const [first, last] = [points[0][0], points[points.length - 1][0]];
    const reading = dotted(when(time), remark?.(index));
    const slider = h("input", {
      type: "range",
      max: points.length - 1,
      "aria-label": title,
      "aria-valuetext": `${figure(value)}, ${reading}`,
      oninput: ({ target }) => choose(plot.points[target.valueAsNumber][0]),
      onblur: () => choose(undefined),
    });
    const pointer = {
      class: "plot",
      onpointermove: (/** @type {any} */ { currentTarget, clientX }) => {
        const box = currentTarget.getBoundingClientRect();
        choose(first + ((clientX - box.left) / box.width) * (last - first));
      },
      onpointerleave: () => choose(undefined),
    };
    render(
      element,
      h("figcaption", {}, h("strong", {}, figure(value)), " ", h("small", {}, reading)),
      h("div", pointer, picture(plot, index), slider),
      div("row spread", h("small", {}, when(first)), h("small", {}, first < last && when(last))),
      legend(plot),
    );
    /** @type {HTMLInputElement} */ (element.querySelector("input")).valueAsNumber = index;
  }

  /** @param {Plot} next */
  function show(next) {
    plot = next;
    draw();
  }
  return { element, show };
}

/** A small line, with no axes. @param {Point[]} points @param {string} label */
export function sparkline(points, label) {
  const place = scale(points, []);
  const named = { class: "spark", role: "img", "aria-label": label };
  return svg("svg", named, line(points, place), dot(place(points[points.length - 1]), "now"));
}

/** The lowest and the highest, each where it was first reached. @param {Point[]} points */
export function extremes(points) {
  return [
    points.reduce((low, point) => (point[1] < low[1] ? point : low)),
    points.reduce((high, point) => (point[1] > high[1] ? point : high)),
  ];
}

/** @param {Plot} plot @param {number} index */
function picture({ points, thresholds, floor }, index) {
  const [low, high] = extremes(points);
  const [bottom, top] = [floor ?? low[1], high[1]];
  const reach = FAR_OFF * (top - bottom) || Number.POSITIVE_INFINITY;
  const near = thresholds.filter(({ value }) => value > bottom - reach && value < top + reach);
  const place = scale(points, [bottom, ...near.map(({ value }) => value)]);
  const rules = near.map(({ value }) => {
    const y = `${place([0, value])[1]}%`;
    return svg("line", { class: "threshold", x1: 0, x2: "100%", y1: y, y2: y });
  });
  const x = `${place(points[index])[0]}%`;
  return svg(
    "svg",
    { "aria-hidden": true },
    line(points, place),
    rules,
    svg("line", { class: "cursor", x1: x, x2: x, y1: 0, y2: "100%" }),
    low[1] < high[1] && [dot(place(low), "lowest"), dot(place(high), "highest")],
    dot(place(points[index]), "now"),
  );
}

/** @param {Plot} plot */
function legend({ points, thresholds, figure, when }) {
  const [low, high] = extremes(points);
  const entry = (/** @type {string} */ style, /** @type {string} */ words) =>
    h("li", { class: style }, words);
  return h(
    "ul",
    { class: "row legend" },
    entry("lowest", t("chartLowest", figure(low[1]), when(low[0]))),
    entry("highest", t("chartHighest", figure(high[1]), when(high[0]))),
    thresholds.map(({ label }) => entry("threshold", label)),
  );
}

/**
 * @param {Point[]} points @param {number[]} alsoShown
 * @returns {(point: Point) => Point} its place, in percent of the width and the height
 */
function scale(points, alsoShown) {
  const values = [...points.map(([, value]) => value), ...alsoShown];
  const [bottom, top] = [Math.min(...values), Math.max(...values)];
  const [first, last] = [points[0][0], points[points.length - 1][0]];
  return ([time, value]) => [
    first < last ? ((time - first) / (last - first)) * 100 : 100,
    bottom < top ? MARGIN + ((top - value) / (top - bottom)) * (100 - 2 * MARGIN) : 50,
  ];
}

/** @param {Point[]} points @param {(point: Point) => Point} place */
function line(points, place) {
  const places = points.map((point) => place(point).map((it) => it.toFixed(2)));
  const path = `M${places.join("L")}`;
  return svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    svg("path", { class: "area", d: `${path}V100H${places[0][0]}z` }),
    svg("path", { class: "line", d: path }),
  );
}

/** @param {Point} place @param {string} style */
function dot([x, y], style) {
  return svg("circle", { class: style, cx: `${x}%`, cy: `${y}%`, "data-key": style });
}

/** @param {Point[]} points @param {number} time */
function nearest(points, time) {
  const distances = points.map(([at]) => Math.abs(at - time));
  return distances.indexOf(Math.min(...distances));
}
