// The toolbar popup: what has failed, what is new, what runs, and what runs next.

/** @import {Child, Children} from "./lib/dom.js" */
import { canPick, startPicker } from "../page/inject.js";
import { div, h, render, withCode } from "./lib/dom.js";
import { action, toasts } from "./lib/feedback.js";
import { call, setupFault, state } from "./lib/host.js";
import { t } from "./lib/i18n.js";
import { live } from "./lib/live.js";
import { taskRoute, tasksRoute } from "./lib/routes.js";
import { brand, button, clipped, muted, notice, relativeTime } from "./lib/widgets.js";
import { scriptMenus } from "./scripts/menu.js";
import { limitInWords, trouble } from "./tasks/controls.js";

/** @param {string} route @param {Children} children */
function link(route, ...children) {
  const url = chrome.runtime.getURL(`ui/dashboard.html${route}`);
  const onclick = action(async () => {
    await chrome.tabs.create({ url });
    close();
  });
  return h("a", { href: url, onclick }, children);
}

/**
 * @param {"failing" | "spent" | "running" | "waiting" | "upcoming"} name
 * @param {Host.Selection} selection
 * @param {(task: Host.Task) => Child} detail
 */
function group(name, { total, tasks }, detail) {
  const items = tasks.map((task) =>
    h("li", { "data-key": task.id }, link(taskRoute(task.id), clipped(task.name), detail(task))),
  );
  const all = tasksRoute({ group: name === "failing" || name === "waiting" ? name : "" });
  return section(name, total, all, items);
}

/** @param {Host.Summary} summary */
function unreadResults({ unread, newestUnread }) {
  const items = newestUnread.map(({ id, taskId, taskName, endtime = 0, line }) => {
    const words = [clipped(taskName), relativeTime(endtime), line && clipped(line, "reason")];
    return h("li", { "data-key": id }, link(taskRoute(taskId, id), words));
  });
  return section("unread", unread, "#/results", items);
}

/** @param {string} name @param {number} total @param {string} routeToAll @param {Children} items */
function section(name, total, routeToAll, items) {
  if (!total) return null;
  const title = t(`group_${name}`);
  const more = total > items.length && link(routeToAll, t("andMore", total - items.length));
  return h(
    "section",
    { class: name, "data-key": name, "aria-label": title },
    h("header", {}, h("h2", {}, title), more),
    h("ul", {}, items),
  );
}

const main = h("main");
document.body.append(h("header", {}, brand(), link("#/", t("openDashboard"))), main, toasts);

chrome.tabs.query({ active: true, currentWindow: true }).then(([tab]) => {
  if (!canPick(tab)) return;
  const pick = async () => {
    await startPicker(tab.id ?? chrome.tabs.TAB_ID_NONE);
    close();
  };
  const record = async () => {
    await chrome.runtime.sendMessage({ record: { tabId: tab.id } });
    close();
  };
  main.before(div("this-page", button(t("recordJob"), record), button(t("watchThisPage"), pick)));
});

live(async () => {
  const fault = setupFault();
  const warning = fault && notice("warn", fault, " ", link("#/setup", t("seeCure")));
  if (!state?.connected) return render(main, warning || muted(t("connecting")));
  const [summary, menus] = await Promise.all([call("task.summary"), scriptMenus()]);
  const { failing, spent, limitReason, running, waiting, upcoming } = summary;
  render(
    main,
    warning,
    menus,
    limitReason && notice("warn", limitInWords(limitReason)),
    group("failing", failing, (task) => [
      task.pausedReason
        ? h("small", {}, t("paused"))
        : !!task.lastruntime && relativeTime(task.lastruntime),
      clipped(withCode(trouble(task)), "reason"),
    ]),
    unreadResults(summary),
    group("running", running, () => null),
    group("spent", spent, () => null),
    group("waiting", waiting, () => null),
    group("upcoming", upcoming, (task) => !!task.nextruntime && relativeTime(task.nextruntime)),
    upcoming.total === 0 && muted(t("nothingScheduled")),
  );
});
