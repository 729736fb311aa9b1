// The dashboard's frame: navigation, the banner, and one view at a time.

import { h, render } from "./lib/dom.js";
import { toasts } from "./lib/feedback.js";
import { call, setupFault, state } from "./lib/host.js";
import { t } from "./lib/i18n.js";
import { live } from "./lib/live.js";
import { changePlace, returnTo } from "./lib/places.js";
import { inWords } from "./lib/reasons.js";
import { currentRoute } from "./lib/routes.js";
import { brand, notice } from "./lib/widgets.js";
import { resultsView } from "./results/feed.js";
import { installView } from "./scripts/install.js";
import { scriptsView } from "./scripts/list.js";
import { scriptView } from "./scripts/script.js";
import { settingsView } from "./settings/settings.js";
import { setupView } from "./settings/setup.js";
import { skillsView } from "./skills/list.js";
import { recordedView } from "./steps/recorded.js";
import { tasksView } from "./tasks/list.js";
import { taskView } from "./tasks/task.js";
import { watchView } from "./watch/form.js";

const VIEWS = new Map([
  ["results", resultsView],
  ["tasks", tasksView],
  ["task", taskView],
  ["scripts", scriptsView],
  ["script", scriptView],
  ["install", installView],
  ["skills", skillsView],
  ["settings", settingsView],
  ["setup", setupView],
  ["watch", watchView],
  ["recorded", recordedView],
]);
const TABS = ["results", "tasks", "scripts", "skills", "settings", "setup"];
/** @type {Record<string, string>} */
const TAB_OF = {
  task: "tasks",
  watch: "tasks",
  recorded: "tasks",
  script: "scripts",
  install: "scripts",
};

const tabs = h("nav");
const banner = h("div", { class: "banner", role: "alert" });
const main = h("main", { tabindex: -1 });
let shown = "";
let leaving = new AbortController();

function navigate() {
  const { page, id, query } = currentRoute();
  const view = VIEWS.get(page);
  if (!view) return void goToFirstPage();
  const place = changePlace();
  // Choosing another run, or another line, stays within the view.
  const wanted = `${page}/${id}?${query}`;
  if (wanted === shown && (page === "task" || page === "script")) return;
  leaving.abort();
  leaving = new AbortController();
  const tab = TAB_OF[page] ?? page;
  document.title = `${t(`tab_${tab}`)} · catcron`;
  render(tabs, tabLinks(tab));
  main.replaceChildren(view(leaving.signal));
  if (shown) main.focus({ preventScroll: true });
  returnTo(place, main, leaving.signal);
  shown = wanted;
  refreshBanner();
}

async function goToFirstPage() {
  const from = location.hash;
  const news = await call("run.list", { news: true, limit: 1 }).catch(() => []);
  if (location.hash === from) location.replace(news.length ? "#/results" : "#/tasks");
}

/** @param {string} current */
function tabLinks(current) {
  return TABS.map((tab) =>
    h("a", { href: `#/${tab}`, "aria-current": tab === current && "page" }, t(`tab_${tab}`)),
  );
}

const refreshBanner = live(async () => {
  // The setup page says what is wrong with an engine that cannot answer.
  const status = state?.connected ? await call("engine.status").catch(() => null) : null;
  const fault = currentRoute().page !== "setup" && setupFault();
  render(
    banner,
    fault && notice("warn", fault, " ", h("a", { href: "#/setup" }, t("seeCure"))),
    status?.settingsError && notice("bad", t("faultSettings", status.settingsError)),
    status?.schedulerError &&
      notice("bad", t("faultScheduler", inWords(status.schedulerReason ?? status.schedulerError))),
  );
});

document.body.append(
  h("header", { class: "top" }, h("div", {}, brand({ href: "#/" }), tabs)),
  banner,
  main,
  toasts,
);
addEventListener("hashchange", navigate);
navigate();
