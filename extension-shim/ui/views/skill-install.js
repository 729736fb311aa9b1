// Getting a skill, and asking before its scripts may run.

import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { inWords } from "../lib/engine-words.js";
import { action, toast } from "../lib/feedback.js";
import { announceChange, call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { button, field, fold, muted, notice } from "../lib/widgets.js";
import { abilities } from "./abilities.js";
import { COOKIES } from "./script-allow.js";

// With base64, this fits in one message to the host.
const MAX_UPLOAD_BYTES = 40_000_000;
const CLUTTER = /\/(\.|node_modules\/)/;

/** @typedef {Host.Methods["skill.review"]["params"]} Source */

export function addSkillButtons() {
  const zip = picker({ accept: ".zip" }, async (files) => ({
    zip: Object.values(await encoded(files))[0],
  }));
  const folder = picker({ webkitdirectory: true }, async (files) => ({
    files: await encoded(files.filter((file) => !CLUTTER.test(file.webkitRelativePath))),
  }));
  return [
    button(t("fromUrl"), askForUrl),
    button(t("fromZip"), () => zip.click()),
    button(t("fromFolder"), () => folder.click(), { class: "primary" }),
    zip,
    folder,
  ];
}

/** @param {Source} source */
export async function reviewSkill(source) {
  confirmSkill(source, await call("skill.review", source));
}

/** @param {object} attributes @param {(files: File[]) => Promise<Source>} read */
function picker(attributes, read) {
  const onchange = action(async () => {
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same one after an edit is no change.
    input.value = "";
    if (files.length) await reviewSkill(await read(files));
  });
  const input = h("input", { type: "file", hidden: true, onchange, ...attributes });
  return input;
}

/** @param {File[]} files @returns {Promise<Record<string, string>>} */
async function encoded(files) {
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_UPLOAD_BYTES) {
    throw new Error(t("skillTooLarge"));
  }
  const entries = files.map(async (file) => [
    file.webkitRelativePath || file.name,
    new Uint8Array(await file.arrayBuffer()).toBase64(),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

function askForUrl() {
  const dialog = ask({
    title: t("addASkill"),
    body: field(t("skillUrl"), h("input", { name: "url", type: "url", required: true })),
    verb: t("review"),
    async submit(data) {
      const source = { url: String(data.get("url")) };
      const review = await call("skill.review", source);
      // Cancelled during the download.
      if (!dialog.open) return;
      dialog.close();
      confirmSkill(source, review);
    },
  });
}

/** @param {Source} source @param {Host.SkillReview} review */
function confirmSkill(source, { name, description, warnings, isUpdate, scripts, digest, powers }) {
  const isNew = !isUpdate || source.installed !== undefined;
  const earlier = powers?.installed?.origin ?? t("local");
  ask({
    title: t(isNew ? "installNamed" : "updateNamed", name),
    verb: t(isNew ? "install" : "update"),
    body: [
      h("p", {}, description),
      source.url && muted(t("fromOrigin", source.url)),
      powers?.escalation?.otherOrigin && notice("warn", t("otherOrigin", earlier)),
      warnings.map((warning) => notice("warn", inWords(warning))),
      powers ? h("h3", {}, t("skillScriptsMay")) : muted(t("skillHasNoScripts")),
      powers && abilities(powers.header, [], powers.escalation),
      scripts.map((script) =>
        fold(
          script.file,
          [h("code", {}, script.name), " ", script.description],
          h("pre", {}, script.source),
        ),
      ),
    ],
    async submit() {
      // At once, since the browser asks only during a click.
      if (powers?.header.grants.includes("GM_cookie")) chrome.permissions.request(COOKIES);
      await call("skill.add", { ...source, confirmed: digest });
      announceChange();
      toast(t("installedSkill", name));
    },
  });
}
