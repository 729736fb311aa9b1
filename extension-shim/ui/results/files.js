// The files of a script, or those that a task's model reads and writes.

import { show, trashButton } from "../lib/dialog.js";
import { div, h, render } from "../lib/dom.js";
import { call, unlessGone } from "../lib/host.js";
import { size, t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { button, card, clipped, icon, iconButton, muted, quietButton } from "../lib/widgets.js";

/** @typedef {{scriptId: string} | {taskId: string}} Owner */
/** @typedef {Owner & {path: string}} Place */

const ENTRIES_AT_A_TIME = 100;
const PREVIEW_BYTES = 1_000_000;
const DOWNLOAD_GRACE_MS = 60_000;

/** @param {AbortSignal} signal @param {Owner} owner */
export function filesCard(signal, owner) {
  const listing = div("files");
  /** @type {string[]} */
  let folder = [];
  let limit = ENTRIES_AT_A_TIME;
  /** @type {string | undefined} */
  let toFocus;

  /** @param {string[]} wanted */
  function enter(wanted) {
    // The way back up, or on going up the folder that was left.
    toFocus = wanted.length < folder.length ? folder.at(-1) : "..";
    folder = wanted;
    limit = ENTRIES_AT_A_TIME;
  }

  /** @param {string[]} parent @param {Host.Entry} entry */
  function item(parent, entry) {
    const parts = [...parent, entry.name];
    const place = { ...owner, path: parts.join("/") };
    const isFile = entry.type === "file";
    const open = () => (isFile ? preview(place, entry) : enter(parts));
    return h(
      "li",
      { "data-key": entry.name },
      quietButton([icon(isFile ? "file" : "folder"), clipped(entry.name)], open),
      isFile && h("small", {}, size(entry.size)),
      isFile && iconButton("download", t("download", entry.name), () => save(place, entry)),
      trashButton(entry.name, t("removeFileConsequence"), () => call("opfs.delete", place)),
    );
  }

  const refresh = live(async () => {
    const shown = folder;
    const entries = await call("opfs.list", { ...owner, path: shown.join("/") }).catch(unlessGone);
    if (!entries) {
      // The folder has been deleted, or its script or task.
      enter([]);
      if (shown.length) refresh();
      return;
    }
    const goUp = () => enter(shown.slice(0, -1));
    const up = quietButton([icon("left"), clipped(shown.join("/"))], goUp, {
      title: t("parentFolder"),
    });
    const items = entries.slice(0, limit).map((entry) => item(shown, entry));
    const more = () => (limit += ENTRIES_AT_A_TIME);
    render(
      listing,
      h("ul", {}, shown.length > 0 && h("li", { "data-key": ".." }, up), items),
      entries.length === 0 && muted(t("noFiles")),
      entries.length > limit && button(t("andMore", entries.length - limit), more),
    );
    if (shown !== folder) return;
    const wanted = [...listing.querySelectorAll("li")].find((li) => li.dataset.key === toFocus);
    if (listing.matches(":focus-within")) wanted?.querySelector("button")?.focus();
    toFocus = undefined;
  }, signal);

  return card(t("files"), listing);
}

/**
 * Shown as text whatever its type: a model may have written it.
 * @param {Place} place @param {Host.Entry} entry
 */
async function preview(place, entry) {
  const file = entry.size <= PREVIEW_BYTES ? await call("opfs.read", place) : null;
  const content = file && "content" in file ? file.content : undefined;
  const isText = content !== undefined && !content.includes("\0");
  show(place.path, isText ? h("pre", {}, content) : muted(t("noPreview")));
}

/** @param {Place} place @param {Host.Entry} entry */
async function save(place, entry) {
  const file = await call("opfs.read", { ...place, format: "blob" });
  const bytes = Uint8Array.fromBase64(/** @type {Host.BinaryFile} */ (file).data);
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  h("a", { href, download: entry.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
}
