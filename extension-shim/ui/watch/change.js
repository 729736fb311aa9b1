// What a run of a watch found: the words that went and came, and a link to the page.

import { div, h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { outsideLink } from "../results/answer.js";

/** @param {Host.ShownChange} change */
export function watchChange(change) {
  const title = t("watchChange");
  return h(
    "section",
    { class: "stack tight", "aria-label": title },
    div("row spread", h("h3", {}, title), outsideLink(change.url, t("watchOpenPage"))),
    changedWords(change),
  );
}

/** @param {Host.ShownChange} change */
export function changedWords({ pieces }) {
  return h("div", { class: "watch-diff", dir: "auto" }, pieces.map(piece));
}

/** @param {Host.Piece} piece */
function piece({ kind, text = "", link }) {
  if (kind === "gap") return h("hr");
  if (kind === "same") return text;
  return h(kind === "added" ? "ins" : "del", {}, link ? outsideLink(link, text) : text);
}
