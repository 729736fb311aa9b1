// One script: its errors, its text beside its log, and its tasks, values and files.

import { div, h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { language, t, translated } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { currentRoute, scriptRoute, taskRoute, tasksRoute } from "../lib/routes.js";
import { card, clipped, emptyState, iconButton, muted, statusPill } from "../lib/widgets.js";
import { filesCard } from "../results/files.js";
import { pauseSwitch, runControl } from "../tasks/controls.js";
import { nextRun } from "../tasks/next-run.js";
import { scriptConversations } from "./conversations.js";
import { scriptEditor } from "./editor.js";
import { scriptDetails, scriptHeading } from "./list.js";
import { logCard } from "./log.js";
import { newScriptView } from "./new.js";
import { valuesCard } from "./values.js";

const TASKS_SHOWN = 10;

/** @param {AbortSignal} signal */
export function scriptView(signal) {
  const { id } = currentRoute();
  if (id === "new") return newScriptView();
  const about = div("stack tight script-about");
  const panels = div("stack");
  const tasks = h("div");
  const removed = new AbortController();
  const alive = AbortSignal.any([signal, removed.signal]);
  /** @type {Host.ListedScript | undefined} */
  let script;
  /** @type {ReturnType<typeof logCard>} */
  let log;
  let loadedRevision = "";

  const editor = scriptEditor(id, followRename, () => script);

  /** @param {string} savedId */
  function followRename(savedId) {
    if (savedId !== id) location.hash = scriptRoute(savedId);
  }

  function goToLine() {
    const line = Number(currentRoute().line);
    if (line && loadedRevision) editor.goTo(line);
  }

  function leave() {
    removed.abort();
    location.hash = "#/scripts";
  }

  live(async () => {
    script = (await call("script.list")).find((each) => each.id === id);
    if (alive.aborted) return;
    if (!script) {
      removed.abort();
      // Unsaved text can still be installed, or discarded.
      editor.load("");
      panels.replaceChildren(...(editor.isEdited() ? [editor.element] : []));
      const back = h("a", { href: "#/scripts" }, t("tab_scripts"));
      return render(about, emptyState(t("scriptGone"), t("scriptGoneAdvice"), back));
    }
    const name = translated(script.names, script.name);
    document.title = `${name} · catcron`;
    const title = h("h1", { title: name }, name, " ", h("small", {}, script.version));
    render(about, scriptHeading(script, title, leave), scriptDetails(script));
    if (!panels.hasChildNodes()) {
      log = logCard(alive, id);
      panels.append(
        div("workbench", editor.element, log.element),
        card(t("tab_tasks"), tasks),
        div("pair", valuesCard(alive, id), filesCard(alive, { scriptId: id })),
        scriptConversations(id, alive),
      );
    }
    openConfig();
    editor.offerEarlier(script.hasEarlierSource);
    if (script.revision !== loadedRevision) {
      const isFirst = !loadedRevision;
      const { source, revision } = await call("script.source", { id });
      loadedRevision = revision;
      editor.load(source);
      if (isFirst) goToLine();
      else log.reload();
    }
    const table = await call("task.table", { scriptId: id, limit: TASKS_SHOWN, language });
    render(tasks, taskList(table, name));
  }, alive);

  /** Where `CAT_userConfig` leads. */
  function openConfig() {
    if (currentRoute().part !== "config") return;
    history.replaceState(history.state, "", scriptRoute(id));
    /** @type {HTMLElement | null} */ (about.querySelector("[data-key=config]"))?.click();
  }

  addEventListener("hashchange", openConfig, { signal });
  addEventListener("hashchange", goToLine, { signal });
  // A link to the address that is shown already changes no hash.
  const onclick = (/** @type {any} */ { target }) => {
    if (target.closest(".to-line")?.hash === location.hash) goToLine();
  };
  return h("div", { class: "stack", onclick }, about, panels);
}

/** @param {Host.Table} table @param {string} scriptName */
function taskList({ total, rows }, scriptName) {
  if (!total) return muted(t("scriptHasNoTasks"));
  const all = h("a", { href: tasksRoute({ search: scriptName }) }, t("taskCount", total));
  return [h("ul", { class: "script-tasks" }, rows.map(taskItem)), total > rows.length && all];
}

/** @param {Host.Row} row */
function taskItem(row) {
  const { task } = row;
  const { symbol, label, work } = runControl(row);
  return h(
    "li",
    { "data-key": task.id },
    pauseSwitch(task),
    h("a", { href: taskRoute(task.id) }, clipped(task.name)),
    clipped(row.schedule, "muted"),
    h("span", {}, nextRun(row)),
    h("span", {}, task.lastRunStatus && statusPill(task.lastRunStatus)),
    iconButton(symbol, `${label}: ${task.name}`, work),
  );
}
