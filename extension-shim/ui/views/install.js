// Getting a script, and asking before it is installed.

import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { inWords } from "../lib/engine-words.js";
import { action, toast } from "../lib/feedback.js";
import { call } from "../lib/host.js";
import { t, translated } from "../lib/i18n.js";
import { button, field, fold, muted, notice } from "../lib/widgets.js";
import { abilities } from "./abilities.js";
import { exposureNotice } from "./exposure.js";

export function installButtons() {
  const picker = h("input", {
    type: "file",
    accept: ".js,text/javascript",
    hidden: true,
    onchange: action(async () => {
      const [file] = picker.files ?? [];
      const source = await file?.text();
      // Otherwise choosing the same file after an edit is no change.
      picker.value = "";
      if (file) await reviewAndInstall({ source });
    }),
  });
  const url = () => h("input", { name: "origin", type: "url", required: true });
  const text = () =>
    h("textarea", { name: "source", class: "code", rows: 14, required: true, spellcheck: "false" });
  return [
    button(t("pasteScript"), () => askFor(field(t("scriptText"), text()))),
    button(t("fromUrl"), () => askFor(field(t("scriptUrl"), url()))),
    button(t("fromFile"), () => picker.click(), { class: "primary" }),
    picker,
  ];
}

/** @param {{source?: string, origin?: string | null, id?: string}} candidate */
export async function reviewAndInstall(candidate) {
  confirmInstall(await call("script.review", candidate));
}

/** @param {HTMLElement} body */
function askFor(body) {
  const dialog = ask({
    title: t("installAScript"),
    body,
    verb: t("review"),
    async submit(data) {
      const review = await call("script.review", Object.fromEntries(data));
      // Cancelled during the download.
      if (!dialog.open) return;
      // Closed first, so that the focus returns to the page when the confirmation ends.
      dialog.close();
      confirmInstall(review);
    },
  });
}

/** @param {Host.Review} review */
function confirmInstall({ source, origin, header, installed, escalation, sharesWith, exposure }) {
  const name = translated(header.names, header.name);
  const description = translated(header.descriptions, header.description);
  const versions = new Set([installed?.version, header.version].filter(Boolean));
  const version = versions.size > 0 && t("version", [...versions].join(" → "));
  const provenance = [version, origin && t("fromOrigin", origin)].filter(Boolean).join(" · ");
  ask({
    title: t(installed ? "updateNamed" : "installNamed", name),
    verb: t(installed ? "update" : "install"),
    body: [
      description && h("p", {}, description),
      provenance && muted(provenance),
      installed && !escalation && muted(t("asksNothingNew")),
      escalation?.otherOrigin && notice("warn", t("otherOrigin", installed?.origin ?? t("local"))),
      exposureNotice(exposure),
      h("h3", {}, t("itMay")),
      abilities(header, sharesWith, escalation),
      header.warnings.map((warning) => notice("warn", inWords(warning))),
      fold("source", t("sourceCode"), h("pre", {}, source)),
    ],
    async submit() {
      // At once, since the browser asks only during a click. If refused, the card offers it again.
      if (header.grants.includes("GM_cookie"))
        chrome.permissions.request({ permissions: ["cookies"] });
      await call("script.install", { source, origin });
      toast(t(header.background ? "installedInBackground" : "installedNamed", name));
    },
  });
}
