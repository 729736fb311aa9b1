// The installed scripts.

/** @import {Child} from "../lib/dom.js" */
import { removeButton } from "../lib/dialog.js";
import { div, h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { t, translated } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { inWords } from "../lib/reasons.js";
import { scriptRoute, tasksRoute } from "../lib/routes.js";
import {
  button,
  chip,
  emptyState,
  fold,
  muted,
  notice,
  statement,
  titledView,
  toggle,
} from "../lib/widgets.js";
import { abilities } from "./abilities.js";
import { allowList } from "./allow.js";
import { backupButton } from "./backup.js";
import { configButton } from "./config.js";
import { forgetDraft } from "./editor.js";
import { installButtons, reviewAndInstall } from "./install.js";
import { errorList } from "./log.js";

/** @param {AbortSignal} signal */
export function scriptsView(signal) {
  const list = div("stack");
  live(async () => {
    /** @type {Host.ListedScript[]} */
    const scripts = await call("script.list");
    const cards = scripts.map((script) => entry(script));
    render(list, cards.length ? cards : emptyState(t("noScripts"), t("noScriptsAdvice")));
  }, signal);
  const create = button(t("newScript"), () => (location.hash = scriptRoute("new")));
  return titledView(t("tab_scripts"), [create, backupButton(), installButtons()], list);
}

/** @param {Host.ListedScript} script */
function entry(script) {
  const { id, tasks } = script;
  const name = translated(script.names, script.name);
  const page = { href: scriptRoute(id) };
  const title = [
    h("h2", { title: name }, h("a", page, name), " ", h("small", {}, script.version)),
    tasks > 0 && h("a", { href: tasksRoute({ search: name }) }, t("taskCount", tasks)),
    h("a", page, t("sourceAndLog")),
  ];
  return h(
    "article",
    { class: "card script stack tight", "data-key": id, "aria-label": name },
    scriptHeading(script, title),
    scriptDetails(script),
  );
}

/** @param {Host.ListedScript} script @param {Child} title @param {() => void} [onRemoved] */
export function scriptHeading(script, title, onRemoved) {
  const { id, origin } = script;
  const name = translated(script.names, script.name);
  async function remove() {
    await call("script.remove", { id });
    forgetDraft(id);
    onRemoved?.();
  }
  return div(
    "heading",
    toggle(t("enabledLabel", name), script.enabled, (enabled) =>
      call("script.setEnabled", { id, enabled }),
    ),
    title,
    script.hasConfig && configButton(id, name),
    origin?.startsWith("http") &&
      button(t("fetchUpdate"), () => reviewAndInstall({ origin, replaces: id }), { title: origin }),
    removeButton(name, t("removeScriptConsequence", script.tasks), remove),
  );
}

/** @param {Host.ListedScript} script */
export function scriptDetails(script) {
  const { id, origin, newerVersion: newer } = script;
  const review = chip(t("review"), () => reviewAndInstall({ origin, replaces: id }));
  const description = translated(script.descriptions, script.description);
  return [
    description && muted(description),
    newer !== undefined && statement("notice warn", "update", t("newerVersion", newer), review),
    fold("abilities", t("itMay"), abilities(script, script.sharesWith)),
    allowList(script),
    script.warningReasons?.map((warning) => notice("warn", inWords(warning))),
    errorList(script),
  ];
}
