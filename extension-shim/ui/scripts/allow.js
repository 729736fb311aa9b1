// What a script awaits the user's consent for, and what they have allowed it.

/** @import {Children} from "../lib/dom.js" */
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { checkbox } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { t, translated } from "../lib/i18n.js";
import { chip, muted, notice, statement } from "../lib/widgets.js";
import { reviewAndInstall } from "./install.js";

/**
 * @param {Host.ListedScript} script
 */
export function allowList(script) {
  const { id, grants, withheld, refusedHosts, allowed } = script;
  /** @param {string} label @param {{hosts?: string[], acts?: boolean}} what */
  const give = (label, what) => chip(label, () => call("script.allow", { id, ...what }));
  /** @type {typeof give} */
  const deny = (label, what) => chip(label, () => call("script.disallow", { id, ...what }));
  const review = chip(t("review"), () => reviewAndInstall({ id }));
  const tools = [...(allowed.mcp ?? []), ...(allowed.skills ?? [])];
  return [
    withheld.length > 0 && request("withheld", t("withheld", withheld.join(", ")), review),
    grants.includes("CAT.agent.dom") &&
      (allowed.acts
        ? allowance("acts", t("mayAct"), deny(t("takeBack"), { acts: true }))
        : allowance("acts", t("mayOnlyRead"), give(t("allow"), { acts: true }))),
    refusedHosts.map((host) =>
      request(`refused ${host}`, t("refusedHost", host), [
        give(t("allow"), { hosts: [host] }),
        deny(t("dismissHost"), { hosts: [host] }),
      ]),
    ),
    allowed.hosts?.map((host) =>
      allowance(`allowed ${host}`, t("allowedHost", host), deny(t("takeBack"), { hosts: [host] })),
    ),
    grants.some((grant) => /^CAT\.agent\.(task|conversation)$/.test(grant)) &&
      allowance(
        "tools",
        tools.length ? t("allowedTools", tools.join(", ")) : t("allowedNoTools"),
        chip(t("chooseTools"), () => chooseTools(script)),
      ),
  ];
}

/** @param {string} key @param {string} words @param {Children} buttons */
export function request(key, words, ...buttons) {
  return statement("consent notice warn", key, words, buttons);
}

/** @type {typeof request} */
function allowance(key, words, ...buttons) {
  return statement("consent muted", key, words, buttons);
}

/** Which of the user's MCP servers and skills its model may use. @param {Host.ListedScript} script */
async function chooseTools({ id, name, names, grants, allowed }) {
  const [servers, skills] = await Promise.all([call("mcp.list"), call("skill.list")]);
  const offered = { mcp: servers, skills: skills.filter((skill) => skill.needsAllowing) };
  // Only a task can name an MCP server. One that was allowed earlier can still be taken back.
  const hasMcp = grants.includes("CAT.agent.task") || !!allowed.mcp?.length;
  /** @type {("mcp" | "skills")[]} */
  const kinds = hasMcp ? ["mcp", "skills"] : ["skills"];
  const groups = kinds.map((kind) => {
    const had = allowed[kind] ?? [];
    const boxes = [...new Set([...offered[kind].map((each) => each.name), ...had])].map((value) =>
      checkbox(value, { name: kind, value, checked: had.includes(value) }),
    );
    const legend = h("legend", {}, t(kind === "mcp" ? "mcpServers" : "tab_skills"));
    const none = muted(t(kind === "mcp" ? "noMcpServers" : "noPowerfulSkills"));
    return h("fieldset", { class: "stack tight" }, legend, boxes.length ? boxes : none);
  });
  ask({
    title: t("toolsOf", translated(names, name)),
    verb: t("save"),
    body: [notice("warn", t("toolsWarning")), groups],
    async submit(data) {
      for (const kind of kinds) {
        const [had, wanted] = [new Set(allowed[kind]), new Set(data.getAll(kind).map(String))];
        await call("script.disallow", { id, [kind]: [...had.difference(wanted)] });
        await call("script.allow", { id, [kind]: [...wanted.difference(had)] });
      }
    },
  });
}
