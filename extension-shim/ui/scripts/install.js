// Getting a script, and asking before it is installed.

import { ask } from "../lib/dialog.js";
import { h, render, withCode } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { checkbox, field, fileChooser } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { dotted, t, translated } from "../lib/i18n.js";
import { inWords } from "../lib/reasons.js";
import { currentRoute, scriptRoute } from "../lib/routes.js";
import { button, emptyState, fold, muted, notice } from "../lib/widgets.js";
import { exposureNotice } from "../tasks/exposure.js";
import { abilities } from "./abilities.js";

/**
 * @typedef {object} Sequel
 * @property {boolean} [isEdit] The user has just written the text in the editor.
 * @property {(script: Host.InstalledScript) => void} [onInstalled]
 * @property {() => void} [onCancelled]
 */

export function installButtons() {
  const picker = fileChooser({ accept: ".js,text/javascript" }, async ([file]) =>
    reviewAndInstall({ source: await textOf(file) }),
  );
  const url = () => h("input", { name: "origin", type: "url", required: true });
  return [
    button(t("pasteScript"), () => askForText()),
    button(t("fromUrl"), () => askFor(field(t("scriptUrl"), url()))),
    button(t("fromFile"), () => picker.click(), { class: "primary" }),
    picker,
  ];
}

/** @param {File} file */
async function textOf(file) {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(t("fileNotUtf8", file.name));
  }
}

/** Where a click on a script's link leads. @param {AbortSignal} signal */
export function installView(signal) {
  const origin = currentRoute().query.get("url") ?? "";
  const page = h("div", {}, emptyState(t("fetchingScript"), origin));
  /** @param {string} route */
  const leaveFor = (route) => void (signal.aborted || location.replace(route));
  call("script.review", { origin, linked: true }).then(
    (review) =>
      signal.aborted ||
      confirmInstall(review, {
        onInstalled: ({ id }) => leaveFor(scriptRoute(id)),
        onCancelled: () => leaveFor("#/scripts"),
      }),
    (error) => render(page, emptyState(t("cannotInstall"), withCode(error.message), muted(origin))),
  );
  return page;
}

/** @param {Host.Methods["script.review"]["params"]} candidate @param {Sequel} [sequel] */
export async function reviewAndInstall(candidate, sequel) {
  confirmInstall(await call("script.review", candidate), sequel);
}

/** Cancel in the confirmation comes back here, with the text. */
function askForText(source = "") {
  const attributes = { name: "source", class: "code", rows: 14, required: true };
  const text = h("textarea", { ...attributes, spellcheck: "false" }, source);
  askFor(field(t("scriptText"), text), { onCancelled: () => askForText(text.value) });
  // So that the dialog asks before it drops the text.
  text.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {HTMLElement} body @param {Sequel} [sequel] */
function askFor(body, sequel) {
  askToReview(t("installAScript"), body, async (data) => {
    const review = await call("script.review", Object.fromEntries(data));
    return () => confirmInstall(review, sequel);
  });
}

/**
 * Ask where a script or a skill is. `review` fetches it, and gives the way to confirm it.
 * @param {string} title @param {HTMLElement} body
 * @param {(data: FormData) => Promise<() => void>} review
 */
export function askToReview(title, body, review) {
  const dialog = ask({
    title,
    body,
    verb: t("review"),
    async submit(data) {
      const confirm = await review(data);
      // Cancelled during the download.
      if (!dialog.open) return;
      // Closed first, so that the focus returns to the page when the confirmation ends.
      dialog.close();
      confirm();
    },
  });
}

/** @param {Host.Review} review @param {Sequel} [sequel] */
function confirmInstall(review, { isEdit, onInstalled, onCancelled } = {}) {
  const { source, origin, header, installed, escalation, sharesWith, renamed } = review;
  const name = translated(header.names, header.name);
  const description = translated(header.descriptions, header.description);
  const versions = new Set([installed?.version, header.version].filter(Boolean));
  const version = versions.size > 0 && t("version", [...versions].join(" → "));
  const provenance = dotted(version, origin && t("fromOrigin", origin));
  let isInstalling = false;
  const dialog = ask({
    title: t(installed ? "updateNamed" : "installNamed", name),
    verb: t(installed ? "update" : "install"),
    // Warnings come before all that a script can make long.
    body: [
      lineage(review, isEdit),
      losses(review, isEdit),
      powerWarnings(review),
      firstWarnings(header.warningReasons),
      description && h("p", {}, description),
      provenance && muted(provenance),
      installed && !escalation && muted(t("asksNothingNew")),
      h("h3", {}, t("itMay")),
      abilities(header, sharesWith, escalation),
      fold("source", t("sourceCode"), h("pre", {}, source)),
    ],
    async submit(data) {
      isInstalling = true;
      const wanted = { source, origin, edited: isEdit };
      const script = await call("script.install", wanted).catch((error) => {
        isInstalling = false;
        throw error;
      });
      if (renamed && data.has("disableOld"))
        await call("script.setEnabled", { id: renamed.id, enabled: false });
      toast(t(header.background ? "installedInBackground" : "installedNamed", name));
      onInstalled?.(script);
    },
  });
  // The offer may have opened under the user's typing, so Enter must not accept it.
  dialog.querySelector("footer")?.querySelector("button")?.focus();
  dialog.addEventListener("close", () => isInstalling || onCancelled?.());
}

/** How it stands to what is installed. @param {Host.Review} review @param {boolean} [isEdit] */
function lineage({ header, installed, standing, renamed }, isEdit) {
  const oldName = renamed && translated(renamed.names, renamed.name);
  return [
    oldName && notice("warn", t("renamedScript", oldName)),
    oldName &&
      renamed.enabled &&
      checkbox(t("disableOld", oldName), { name: "disableOld", checked: true }),
    standing === "older" &&
      notice("warn", t("olderVersion", header.version, installed?.version ?? "")),
    standing === "sameVersion" &&
      !isEdit &&
      notice("warn", t("sameVersionOtherText", header.version)),
    standing === "identical" && notice("good", t("sameText")),
  ];
}

/** @param {Host.Review} review @param {boolean} [isEdit] */
function losses({ dropsCrontab, replacesEdits }, isEdit) {
  return [
    dropsCrontab && notice("warn", t("dropsCrontab")),
    !isEdit && replacesEdits === "yes" && notice("warn", t("replacesEdits")),
    !isEdit && replacesEdits === "maybe" && muted(t("mayReplaceEdits")),
  ];
}

/** @param {Host.Review} review */
export function powerWarnings({ header, installed, escalation, exposure }) {
  const { otherOrigin, ...added } = escalation ?? {};
  const asksForMore = Object.values(added).flat().some(Boolean);
  return [
    asksForMore && notice("warn", t("asksForMore")),
    Boolean(header.everySite?.length) && notice("warn", t("runsEverywhere")),
    otherOrigin && notice("warn", t("otherOrigin", installed?.origin ?? t("local"))),
    exposureNotice(exposure),
  ];
}

/** @param {Words[]} warnings The engine's, of which there may be many. */
export function firstWarnings(warnings) {
  const [first, rest] = [warnings.slice(0, 3), warnings.slice(3)];
  const warning = (/** @type {Words} */ words) => notice("warn", inWords(words));
  return [
    first.map(warning),
    rest.length > 0 && fold("warnings", t("andMore", rest.length), rest.map(warning)),
  ];
}
