// The warning that a model can both read what is private and send it anywhere. The host decides it.

import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

/** @param {Host.Exposure | null | undefined} exposure */
export function exposureNotice(exposure) {
  if (!exposure) return null;
  const either = new Intl.ListFormat(document.documentElement.lang, { type: "disjunction" });
  const reads = either.format(exposure.reads.map((way) => t(`reads_${way}`)));
  const sends = either.format(exposure.sends.map((way) => t(`sends_${way}`)));
  return h("p", { class: "notice warn exposure" }, t("exposure", reads, sends));
}
