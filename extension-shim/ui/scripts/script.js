// One script: its errors, its text beside its log, and its tasks, values and files.

import { h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { language, t, translated } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { currentRoute, scriptRoute, taskRoute, tasksRoute } from "../lib/routes.js";
import { card, clipped, emptyState, iconButton, muted, statusPill } from "../lib/widgets.js";
import { filesCard } from "../results/files.js";
import { nextRun, pauseSwitch, runControl } from "../tasks/controls.js";
import { scriptConversations } from "./conversations.js";
import { hasCookiePermission } from "./cookie-permission.js";
import { scriptEditor } from "./editor.js";
import { reviewAndInstall } from "./install.js";
import { scriptDetails, scriptHeading } from "./list.js";
import { logCard } from "./log.js";
import { newScriptView } from "./new.js";
import { valuesCard } from "./values.js";

const TASKS_SHOWN = 10;

/** @param {AbortSignal} signal */
export function scriptView(signal) {
  const { id } = currentRoute();
  if (id === "new") return newScriptView();
  const about = h("div", { class: "stack tight script-about" });
  const panels = h("div", { class: "stack" });
  const tasks = h("div");
  const removed = new AbortController();
  const alive = AbortSignal.any([signal, removed.signal]);
  /** @type {Host.ListedScript | undefined} */
  let script;
  /** @type {ReturnType<typeof logCard>} */
  let log;
  let loadedRevision = "";

  const editor = scriptEditor(id, (source, onSaved) =>
    reviewAndInstall(
      { source, origin: script?.origin, replaces: script?.id },
      {
        isEdit: true,
        onInstalled(saved) {
          onSaved();
          if (saved.id !== id) location.hash = scriptRoute(saved.id);
        },
      },
    ),
  );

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
    const hasCookies = await hasCookiePermission();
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
    render(about, scriptHeading(script, title, leave), scriptDetails(script, hasCookies));
    if (!panels.hasChildNodes()) {
      log = logCard(alive, id);
      panels.append(
        h("div", { class: "workbench" }, editor.element, log.element),
        card(t("tab_tasks"), tasks),
        h("div", { class: "pair" }, valuesCard(alive, id), filesCard(alive, { scriptId: id })),
        scriptConversations(id, alive),
      );
    }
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

  addEventListener("hashchange", goToLine, { signal });
  // A link to the address that is shown already changes no hash.
  const onclick = (/** @type {any} */ { target }) => {
    if (target.closest(".to-line")?.hash === location.hash) goToLine();
  };
  const page = h("div", { class: "stack" }, about, panels);
  page.addEventListener("click", onclick);
  return page;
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
