// Handing the user a file.

import { h } from "./dom.js";
import { t } from "./i18n.js";
import { chip } from "./widgets.js";

const GRACE_MS = 60_000;

/** @param {string} name @param {BlobPart} content */
export function saveAs(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), GRACE_MS);
}

/** @param {string} name @param {() => Promise<string>} fetchCsv */
export function csvButton(name, fetchCsv) {
  // Without the mark, Excel would read it in the system's own encoding.
  const save = async () => saveAs(`${name}.csv`, `\ufeff${await fetchCsv()}`);
  return chip("CSV", save, { "aria-label": t("download", `${name}.csv`) });
}
