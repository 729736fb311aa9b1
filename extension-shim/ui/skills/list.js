// The installed skills.

import { removeButton } from "../lib/dialog.js";
import { div, h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { chip, emptyState, fold, muted, titledView } from "../lib/widgets.js";
import { abilities } from "../scripts/abilities.js";
import { request } from "../scripts/allow.js";
import { configButton } from "../scripts/config.js";
import { addSkillButtons, reviewSkill } from "./install.js";

/** @param {AbortSignal} signal */
export function skillsView(signal) {
  const list = div("stack");
  live(async () => {
    const added = (await call("skill.list")).filter((skill) => !skill.builtIn);
    const cards = added.map((skill) => entry(skill));
    render(list, cards.length ? cards : emptyState(t("noSkills"), t("noSkillsAdvice")));
  }, signal);
  return titledView(t("tab_skills"), addSkillButtons(), list);
}

/** @param {Host.SkillEntry} skill */
function entry(skill) {
  const { name, scriptId = "", tools = [], missing = [] } = skill;
  const heading = div(
    "heading",
    h("h2", { title: name }, name),
    skill.hasConfig && configButton(scriptId, name),
    removeButton(name, t("removeSkillConsequence"), () => call("skill.remove", { name })),
  );
  const confirm = chip(t("review"), () => reviewSkill({ installed: name }));
  const names = tools.map((tool) => h("code", {}, tool));
  return h(
    "article",
    { class: "card stack tight", "data-key": name, "aria-label": name },
    heading,
    muted(skill.description),
    tools.length > 0 && div("row", t("skillScripts"), names),
    skill.header && fold("abilities", t("itMay"), abilities(skill.header, [])),
    tools.length > 0 && !scriptId && request("confirm", t("skillUnconfirmed"), confirm),
    scriptId && missing.length > 0 && request("missing", t("skillNeeds", missing.join(", "))),
  );
}
