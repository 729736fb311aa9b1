// The installed scripts.

import { confirmRemoval } from "../lib/dialog.js";
import { h, render } from "../lib/dom.js";
import { inWords } from "../lib/engine-words.js";
import { call } from "../lib/host.js";
import { t, translated } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { tasksRoute } from "../lib/routes.js";
import { button, emptyState, fold, muted, notice, relativeTime, toggle } from "../lib/widgets.js";
import { abilities } from "./abilities.js";
import { installButtons, reviewAndInstall } from "./install.js";
import { allowList, COOKIES } from "./script-allow.js";
import { editConfig } from "./script-config.js";
import { toolAllowances } from "./script-tools.js";

/** @param {AbortSignal} signal */
export function scriptsView(signal) {
  const list = h("div", { class: "stack" });
  live(async () => {
    /** @type {Host.ListedScript[]} */
    const scripts = await call("script.list");
    const hasCookies = await chrome.permissions.contains(COOKIES);
    const cards = scripts.map((script) => entry(script, hasCookies));
    render(list, cards.length ? cards : emptyState(t("noScripts"), t("noScriptsAdvice")));
  }, signal);
  const heading = h("div", { class: "heading" }, h("h1", {}, t("tab_scripts")), installButtons());
  return h("div", { class: "stack" }, heading, list);
}

/** @param {Host.ListedScript} script @param {boolean} hasCookies */
function entry(script, hasCookies) {
  const { id, origin } = script;
  const name = translated(script.names, script.name);
  const description = translated(script.descriptions, script.description);
  const remove = () =>
    confirmRemoval(t("removeNamed", name), t("removeScriptConsequence", script.tasks), () =>
      call("script.remove", { id }),
    );
  const heading = h(
    "div",
    { class: "heading" },
    toggle(t("enabledLabel", name), script.enabled, (enabled) =>
      call("script.setEnabled", { id, enabled }),
    ),
    h("h2", { title: name }, name, " ", h("small", {}, script.version)),
    script.tasks > 0 &&
      h("a", { href: tasksRoute({ search: name }) }, t("taskCount", script.tasks)),
    script.hasConfig &&
      button(t("configure"), () => editConfig(id, name), { "data-key": "config" }),
    origin?.startsWith("http") &&
      button(t("fetchUpdate"), () => reviewAndInstall({ origin }), { title: origin }),
    button(t("remove"), remove, { "data-key": "remove" }),
  );
  return h(
    "article",
    { class: "card script stack tight", "data-key": id, "aria-label": name },
    heading,
    description && muted(description),
    fold("abilities", t("itMay"), abilities(script, script.sharesWith)),
    allowList(script, hasCookies),
    toolAllowances(script),
    script.warnings.map((warning) => notice("warn", inWords(warning))),
    script.errors.map(({ time, message }) =>
      notice("bad", relativeTime(time), " · ", inWords(message)),
    ),
  );
}
