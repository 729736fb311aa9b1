// The small parts that several views share.

/** @import {Attributes, Child, Children} from "./dom.js" */
import { div, h, svg, withCode } from "./dom.js";
import { action, toast } from "./feedback.js";
import { fromNow, fullTime, t } from "./i18n.js";

const ICONS = {
  play: "M5 3.8v8.4L12 8z",
  stop: "M4.5 4.5h7v7h-7z",
  plus: "M8 3v10M3 8h10",
  copy: "M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1",
  file: "M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5",
  folder: "M2 3.5h4.5L8 5.5h6V13H2z",
  download: "M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  left: "m10 3.5-4.5 4.5 4.5 4.5",
  right: "m6 3.5 4.5 4.5-4.5 4.5",
  up: "m3.5 10 4.5-4.5 4.5 4.5",
  down: "m3.5 6 4.5 4.5 4.5-4.5",
  record: "M8 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8z",
  eye: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM8 6.2a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6z",
  speech: "M2.5 3h11v8h-6l-3 2.5V11h-2z",
  bell: "M3 11.5h10L11.5 9.5V6a3.5 3.5 0 0 0-7 0v3.5zM7 14h2",
  check: "m3.5 8.5 3 3 6-7",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const box = { class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": true };
  return svg("svg", box, svg("path", { d: ICONS[name] }));
}

/** @param {Attributes} [attributes] */
export function brand(attributes) {
  const logo = h("img", { src: "../icons/128.png", alt: "", width: 26, height: 26 });
  return h("a", { class: "brand", ...attributes }, logo, "catcron");
}

/** @param {Child} label @param {() => unknown} work @param {Attributes} [attributes] */
export function button(label, work, attributes) {
  return h("button", { type: "button", onclick: action(work), ...attributes }, label);
}

/** @type {typeof button} */
export function chip(label, work, attributes) {
  return button(label, work, { class: "chip", ...attributes });
}

/** @type {typeof button} */
export function quietButton(label, work, attributes) {
  return button(label, work, { class: "quiet", ...attributes });
}

/**
 * @param {keyof typeof ICONS} name @param {string} label @param {() => unknown} work
 * @param {Attributes} [attributes]
 */
export function iconButton(name, label, work, attributes) {
  return quietButton(icon(name), work, { title: label, "aria-label": label, ...attributes });
}

/** @param {string} label @param {boolean} on @param {(on: boolean) => unknown} change */
export function toggle(label, on, change) {
  const named = { title: label, "aria-label": label };
  return button("", () => change(!on), { role: "switch", "aria-checked": on, ...named });
}

/** @param {string} title @param {Child} controls Beside the title. @param {Children} children */
export function titledView(title, controls, ...children) {
  return div("stack", div("heading", h("h1", {}, title), controls), children);
}

/** @param {string} title @param {Children} children */
export function card(title, ...children) {
  return h("section", { class: "card", "aria-label": title }, h("h2", {}, title), children);
}

/** @param {string} key @param {Child} summary @param {Children} children */
export function fold(key, summary, ...children) {
  return h("details", { "data-key": key }, h("summary", {}, summary), children);
}

/** @param {"good" | "bad" | "warn"} tone @param {Children} children */
export function notice(tone, ...children) {
  const marked = children.map((child) => (typeof child === "string" ? withCode(child) : child));
  return h("p", { class: `notice ${tone}` }, marked);
}

/**
 * Words with their buttons beside them.
 * @param {string} style @param {string} key @param {Child} words @param {Children} buttons
 */
export function statement(style, key, words, ...buttons) {
  return h("div", { class: style, "data-key": key }, h("span", { class: "words" }, words), buttons);
}

/** @param {Children} children */
export function muted(...children) {
  return h("p", { class: "muted" }, children);
}

/** @param {string} title @param {Child} advice @param {Children} actions */
export function emptyState(title, advice, ...actions) {
  return div("card empty", h("h2", {}, title), muted(advice), div("row", actions));
}

/** One line, with the rest in a tooltip. @param {Child} words @param {string} [style] */
export function clipped(words, style = "", title = h("span", {}, words).textContent) {
  return h("span", { class: `clipped ${style}`, title }, words);
}

/**
 * The rows that are shown, with arrows to the pages on either side.
 * @param {{offset: number, size: number, total: number}} shown
 * @param {(offset: number) => unknown} turnTo
 */
export function pager({ offset, size, total }, turnTo) {
  /** @param {"left" | "right"} side @param {string} label @param {number} to */
  function arrow(side, label, to) {
    // A button that became `disabled` would lose the focus.
    const isEnd = to < 0 || to >= total;
    const attributes = { "aria-disabled": isEnd, "data-repeats": true };
    return iconButton(side, label, () => isEnd || turnTo(to), attributes);
  }
  if (total <= size) return null;
  return h(
    "div",
    { class: "row pager", "data-key": "pager" },
    muted(t("rowsShown", offset + 1, Math.min(offset + size, total), total)),
    arrow("left", t("previousPage"), offset - size),
    arrow("right", t("nextPage"), offset + size),
  );
}

/** @param {Host.Run["status"]} status */
export function statusPill(status) {
  return h("span", { class: `pill ${status}` }, t(`status_${status}`));
}

/** @param {number} time */
export function relativeTime(time) {
  return h("time", { title: fullTime(time) }, fromNow(time));
}

/** Text to take to a terminal or an address bar. @param {string} text */
export function copyable(text) {
  const copy = iconButton("copy", t("copy"), async () => {
    await navigator.clipboard.writeText(text);
    toast(t("copied"));
  });
  return div("copyable", h("code", {}, text), copy);
}
