// Which of the user's MCP servers and skills a script's model may use.

import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { t, translated } from "../lib/i18n.js";
import { button, checkbox, muted, notice } from "../lib/widgets.js";

/** @param {Host.ListedScript} script */
export function toolAllowances(script) {
  if (!script.grants.some((grant) => /^CAT\.agent\.(task|conversation)$/.test(grant))) return null;
  const names = [...(script.allowed.mcp ?? []), ...(script.allowed.skills ?? [])];
  return h(
    "div",
    { class: "consent muted", "data-key": "tools" },
    h(
      "span",
      { class: "words" },
      names.length ? t("allowedTools", names.join(", ")) : t("allowedNoTools"),
    ),
    button(t("chooseTools"), () => choose(script), { class: "chip" }),
  );
}

/** @param {Host.ListedScript} script */
async function choose({ id, name, names, grants, allowed }) {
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
    return h("fieldset", { class: "config stack tight" }, legend, boxes.length ? boxes : none);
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
