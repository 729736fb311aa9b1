// The fields of a task's `watch`, for any form.

import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { field, fold } from "../lib/widgets.js";

/** @param {Partial<Host.Watch>} [watch] @param {boolean} [isBrief] Fold what few watches need. */
export function watchFields(watch = {}, isBrief = false) {
  const plain = { spellcheck: "false", autocomplete: "off" };
  const url = h("input", { name: "watchUrl", value: watch.url, ...plain });
  const selector = h("input", {
    name: "watchSelector",
    class: "code",
    value: watch.selector,
    placeholder: t("pickWhole"),
    ...plain,
  });
  const ignore = h("textarea", { name: "watchIgnore", class: "code", rows: 2, ...plain });
  ignore.value = watch.ignore?.join("\n") ?? "";
  const ways = { "": t("byDefault"), true: t("watchInBrowser"), false: t("watchByFetch") };
  const way = h(
    "select",
    { name: "watchBrowser" },
    Object.entries(ways).map(([value, label]) =>
      h("option", { value, selected: value === `${watch.browser ?? ""}` }, label),
    ),
  );
  const seconds = { type: "number", min: 0, max: 120, step: "any", placeholder: "0" };
  const delay = h("input", { name: "watchDelay", value: watch.delaySeconds, ...seconds });
  const rare = [
    field(t("watchIgnore"), ignore),
    h("div", { class: "pair" }, field(t("watchWay"), way), field(t("watchDelay"), delay)),
  ];
  return h(
    "div",
    { class: "stack tight watch-fields" },
    field(t("watchUrl"), url, t("watchHint")),
    field(t("watchSelector"), selector),
    isBrief ? fold("rare", t("moreOptions"), rare) : rare,
  );
}

/** Null if the fields are empty. @param {FormData} data @returns {Host.Watch | null} */
export function readWatch(data) {
  const text = (/** @type {string} */ name) => String(data.get(name) ?? "").trim();
  const [url, selector, way] = [text("watchUrl"), text("watchSelector"), text("watchBrowser")];
  const ignore = text("watchIgnore")
    .split(/\s*\n\s*/)
    .filter(Boolean);
  if (!url && !selector) return null;
  return {
    url,
    selector: selector || undefined,
    ignore: ignore.length ? ignore : undefined,
    browser: way ? way === "true" : undefined,
    delaySeconds: Number(text("watchDelay")) || undefined,
  };
}
