// The installed skills.

import { confirmRemoval } from "../lib/dialog.js";
import { h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { button, emptyState, fold, muted } from "../lib/widgets.js";
import { abilities } from "../scripts/abilities.js";
import { cookieRequest, request } from "../scripts/allow.js";
import { editConfig } from "../scripts/config.js";
import { hasCookiePermission } from "../scripts/cookie-permission.js";
import { addSkillButtons, reviewSkill } from "./install.js";

/** @param {AbortSignal} signal */
export function skillsView(signal) {
  const list = h("div", { class: "stack" });
  live(async () => {
    const added = (await call("skill.list")).filter((skill) => !skill.builtIn);
    const hasCookies = await hasCookiePermission();
    const cards = added.map((skill) => entry(skill, hasCookies));
    render(list, cards.length ? cards : emptyState(t("noSkills"), t("noSkillsAdvice")));
  }, signal);
  const heading = h("div", { class: "heading" }, h("h1", {}, t("tab_skills")), addSkillButtons());
  return h("div", { class: "stack" }, heading, list);
}

/** @param {Host.SkillEntry} skill @param {boolean} hasCookies */
function entry(skill, hasCookies) {
  const { name, scriptId = "", tools = [], missing = [] } = skill;
  const remove = () =>
    confirmRemoval(t("removeNamed", name), t("removeSkillConsequence"), () =>
      call("skill.remove", { name }),
    );
  const heading = h(
    "div",
    { class: "heading" },
    h("h2", { title: name }, name),
    skill.hasConfig &&
      button(t("configure"), () => editConfig(scriptId, name), { "data-key": "config" }),
    button(t("remove"), remove, { "data-key": "remove" }),
  );
  const confirm = button(t("review"), () => reviewSkill({ installed: name }), { class: "chip" });
  const names = tools.map((tool) => h("code", {}, tool));
  return h(
    "article",
    { class: "card stack tight", "data-key": name, "aria-label": name },
    heading,
    muted(skill.description),
    tools.length > 0 && h("div", { class: "row" }, t("skillScripts"), names),
    skill.header && fold("abilities", t("itMay"), abilities(skill.header, [])),
    tools.length > 0 && !scriptId && request("confirm", t("skillUnconfirmed"), confirm),
    scriptId && cookieRequest(skill.header?.grants ?? [], hasCookies),
    scriptId && missing.length > 0 && request("missing", t("skillNeeds", missing.join(", ")), null),
  );
}
