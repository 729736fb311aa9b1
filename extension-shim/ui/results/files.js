// The files of a script, or those that a task's model reads and writes.

import { show, trashButton } from "../lib/dialog.js";
import { div, h, render } from "../lib/dom.js";
import { call, unlessGone } from "../lib/host.js";
import { size, t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { saveAs } from "../lib/saving.js";
import { button, card, clipped, icon, iconButton, muted, quietButton } from "../lib/widgets.js";

/** @typedef {{scriptId: string} | {taskId: string}} Owner */
/** @typedef {Owner & {path: string}} Place */

const ENTRIES_AT_A_TIME = 100;
const PREVIEW_BYTES = 1_000_000;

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

/** Those that a run has made, as they are now. @param {string} taskId @param {Host.RunFile[]} files */
export function runFiles(taskId, files) {
  const items = files.map(({ path, size: bytes }) => {
    const [place, name] = [{ taskId, path }, path.split("/").at(-1) ?? path];
    return h(
      "li",
      { "data-key": path },
      quietButton([icon("file"), clipped(path)], () => preview(place, { size: bytes })),
      h("small", {}, size(bytes)),
      iconButton("download", t("download", name), () => save(place, { name })),
    );
  });
  return h("ul", { class: "row run-files", "aria-label": t("files") }, items);
}

/**
 * Shown as text whatever its type: a model may have written it.
 * @param {Place} place @param {{size: number}} entry
 */
async function preview(place, entry) {
  const file = entry.size <= PREVIEW_BYTES ? await call("opfs.read", place) : null;
  const content = file && "content" in file ? file.content : undefined;
  const isText = content !== undefined && !content.includes("\0");
  show(place.path, isText ? h("pre", {}, content) : muted(t("noPreview")));
}

/** @param {Place} place @param {{name: string}} entry */
async function save(place, { name }) {
  const file = await call("opfs.read", { ...place, format: "blob" });
  saveAs(name, Uint8Array.fromBase64(/** @type {Host.BinaryFile} */ (file).data));
}
