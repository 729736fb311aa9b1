// Getting a skill, and asking before its scripts may run.

import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { field, fileChooser } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { button, fold, muted } from "../lib/widgets.js";
import { abilities } from "../scripts/abilities.js";
import { askToReview, firstWarnings, powerWarnings } from "../scripts/install.js";

// With base64, this fits in one message to the host.
const MAX_UPLOAD_BYTES = 40_000_000;
const CLUTTER = /\/(\.|node_modules\/)/;

/** @typedef {Host.Methods["skill.review"]["params"]} Source */

export function addSkillButtons() {
  const zip = fileChooser({ accept: ".zip" }, async (files) =>
    reviewSkill({ zip: Object.values(await encoded(files))[0] }),
  );
  const folder = fileChooser({ webkitdirectory: true }, async (files) => {
    const wanted = files.filter((file) => !CLUTTER.test(file.webkitRelativePath));
    await reviewSkill({ files: await encoded(wanted) });
  });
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
  const url = field(t("skillUrl"), h("input", { name: "url", type: "url", required: true }));
  askToReview(t("addASkill"), url, async (data) => {
    const source = { url: String(data.get("url")) };
    const review = await call("skill.review", source);
    return () => confirmSkill(source, review);
  });
}

/** @param {Source} source @param {Host.SkillReview} review */
function confirmSkill(source, review) {
  const { name, description, warningReasons, isUpdate, scripts, digest, powers } = review;
  const isNew = !isUpdate || source.installed !== undefined;
  ask({
    title: t(isNew ? "installNamed" : "updateNamed", name),
    verb: t(isNew ? "install" : "update"),
    body: [
      powers && powerWarnings(powers),
      firstWarnings(warningReasons),
      h("p", {}, description),
      source.url && muted(t("fromOrigin", source.url)),
      powers ? h("h3", {}, t("skillScriptsMay")) : muted(t("skillHasNoScripts")),
      powers && abilities(powers.header, [], powers.escalation),
      scripts.map(({ file, name, description, source }) =>
        fold(file, [h("code", {}, name), " ", description], h("pre", {}, source)),
      ),
    ],
    async submit() {
      await call("skill.add", { ...source, confirmed: digest });
      toast(t("installedSkill", name));
    },
  });
}
