// What runs cost. A price that is not known is said to be so, and never shown as zero.

import { language, t } from "./i18n.js";

const USD = /** @type {const} */ ({ style: "currency", currency: "USD" });

/** A fraction of a cent keeps two digits. @param {number} amount */
export function dollars(amount) {
  const digits = amount > 0 && amount < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return amount.toLocaleString(language, { ...USD, ...digits });
}

/** @param {number} known @param {boolean} isPartial Whether some tokens have no known price. */
export function cost(known, isPartial) {
  if (!isPartial) return dollars(known);
  return known ? t("costPartial", dollars(known)) : t("costUnknown");
}

/** Nothing for a run that used no tokens. @param {Host.Usage} [usage] */
export function costOfRun(usage) {
  if (!usage || !(usage.inputTokens || usage.outputTokens)) return undefined;
  return cost(usage.cost ?? 0, usage.cost === undefined);
}
