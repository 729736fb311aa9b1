// A new script, begun from a template.

import { h, render } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { scriptRoute } from "../lib/routes.js";
import { chip, titledView } from "../lib/widgets.js";
import { scriptEditor } from "./editor.js";

const TEMPLATES = {
  schedule: `// @crontab   0 9 * * *
// @grant     GM_log
// @grant     GM_xmlhttpRequest
// @connect   example.com
// ==/UserScript==

const response = await GM.xmlHttpRequest({ url: "https://example.com/" });
GM_log("Status:", response.status);
if (response.status !== 200) throw new Error(\`HTTP \${response.status}\`);
return "OK";
`,
  model: `// @background
// @grant     CAT.agent.task
// ==/UserScript==

await CAT.agent.task.create({
  key: "digest",
  name: GM_info.script.name,
  crontab: "0 8 * * 1-5",
  mode: "internal",
  prompt: "Read https://example.com/ and tell me in three lines what is new.",
  notify: true,
});
`,
  page: `// @match     https://example.com/*
// @grant     CAT.agent.task
// @grant     GM_log
// ==/UserScript==

const task = await CAT.agent.task.create({
  key: "hourly",
  name: GM_info.script.name,
  crontab: "0 * * * *",
  mode: "event",
});
await CAT.agent.task.addListener(task.id, () => {
  GM_log("Title:", document.title);
});
`,
};

export function newScriptView() {
  // A namespace of its own, so that it cannot replace an earlier script of the same name.
  const start = `// ==UserScript==
// @name      ${t("myScript")}
// @namespace local-${crypto.randomUUID().slice(0, 8)}
// @version   1.0
`;
  const choices = h("div", { class: "row", role: "group", "aria-label": t("templates") });
  const editor = scriptEditor("new", (id) => location.replace(scriptRoute(id)));

  /** @param {keyof typeof TEMPLATES} chosen */
  function begin(chosen) {
    editor.load(start + TEMPLATES[chosen]);
    const kinds = /** @type {(keyof typeof TEMPLATES)[]} */ (Object.keys(TEMPLATES));
    const choice = (/** @type {keyof typeof TEMPLATES} */ kind) =>
      chip(
        t(`template_${kind}`),
        () => (editor.isEdited() ? toast(t("discardFirst"), "warn") : begin(kind)),
        { "aria-pressed": kind === chosen && !editor.isEdited() },
      );
    render(choices, h("span", { class: "muted" }, t("templates")), kinds.map(choice));
  }

  begin("schedule");
  return titledView(t("newScript"), null, choices, editor.element);
}
