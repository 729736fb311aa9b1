// The first-run checklist: each step says whether it is done, and if not, the cure.

/** @import {Child} from "../lib/dom.js" */
/** @import {State} from "../lib/host.js" */
import { div, h, render } from "../lib/dom.js";
import { events, extensionVersion, recheck, state } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { oneAtATime } from "../lib/live.js";
import { button, copyable, icon, muted, notice } from "../lib/widgets.js";
import { isReady, keyForm, keyInWords, keyStatus } from "./key.js";

/** @typedef {{name: string, mark: "done" | "todo" | "optional" | "unknown", body: Child}} Step */

const UV_INSTALL = "uv tool install --managed-python";
const [INSTALL, UPGRADE] = navigator.userAgent.includes("Windows")
  ? [`${UV_INSTALL} .`, `catcron stop --for-upgrade; ${UV_INSTALL} --reinstall .; catcron install`]
  : ["./install.sh", "./install.sh"];

/** @param {AbortSignal} signal */
export function setupView(signal) {
  const content = div("stack");
  /** @type {Host.KeyStatus | undefined} */
  let key;
  let wasConnected = false;

  const checkKey = oneAtATime(async () => {
    key = state?.connected ? await keyStatus() : undefined;
    draw();
  });

  function draw() {
    if (!state) return;
    const steps = [
      hostStep(state),
      versionStep(state),
      userScriptsStep(state),
      keyStep(state, key, checkKey),
    ];
    const isUsable = steps.every(({ name, mark }) => mark === "done" || name === "key");
    render(content, isUsable && nextStep(), h("ol", { class: "card checklist" }, steps.map(item)));
  }

  function follow() {
    if (state && state.connected !== wasConnected) {
      wasConnected = state.connected;
      checkKey();
    }
    draw();
  }

  function checkAgain() {
    recheck();
    return checkKey();
  }

  // Most cures happen in another window, so coming back is the moment to look.
  addEventListener("focus", () => (key && isReady(key) ? recheck() : checkAgain()), { signal });
  events.addEventListener("state", follow, { signal });
  follow();
  const title = h("h1", {}, t("tab_setup"));
  const heading = div("heading", title, button(t("checkAgain"), checkAgain));
  return div("stack narrow", heading, content);
}

function nextStep() {
  const task = h("a", { href: "#/tasks" }, t("makeATask"));
  const script = h("a", { href: "#/scripts" }, t("installAScript"));
  return notice("good", t("allSet"), " ", task, " · ", script);
}

/** @param {Step} step @param {number} index */
function item({ name, mark, body }, index) {
  const symbol = mark === "done" ? icon("check") : `${index + 1}`;
  return h(
    "li",
    { class: mark, "aria-label": t(`step_${name}`) },
    h("span", { class: "mark", role: "img", "aria-label": t(`mark_${mark}`) }, symbol),
    div("stack tight", h("h2", {}, t(`step_${name}`)), body),
  );
}

/** @param {State} state @returns {Step} */
function hostStep({ connected, mismatched, error }) {
  const name = "host";
  if (connected || mismatched) return { name, mark: "done", body: muted(t("hostAnswers")) };
  if (!error) return { name, mark: "unknown", body: muted(t("connecting")) };
  const body = [
    notice("bad", error),
    cure(t("cureInstall"), INSTALL),
    cure(t("cureRegister"), "catcron install"),
    cure(t("cureDoctor"), "catcron doctor"),
  ];
  return { name, mark: "todo", body };
}

/** @param {State} state @returns {Step} */
function versionStep({ connected, mismatched, hostVersion = "" }) {
  const name = "version";
  if (!connected && !mismatched) return { name, mark: "unknown", body: muted(t("needsHost")) };
  if (connected && hostVersion === extensionVersion) {
    return { name, mark: "done", body: muted(t("sameVersion", hostVersion)) };
  }
  const fault = connected ? t("versionsDiffer", extensionVersion, hostVersion) : t("faultVersion");
  const reload = button(t("reloadExtension"), () => chrome.runtime.reload());
  const body = [notice("warn", fault), cure(t("cureVersion"), UPGRADE), h("div", {}, reload)];
  return { name, mark: "todo", body };
}

/** @param {State} state @returns {Step} */
function userScriptsStep({ userScriptsAllowed, family }) {
  const name = "userScripts";
  if (userScriptsAllowed) return { name, mark: "done", body: muted(t("userScriptsAllowed")) };
  const isFirefox = family === "firefox";
  const control = isFirefox
    ? button(t("allowUserScripts"), askFirefox, { id: "allow-user-scripts", class: "primary" })
    : button(t("openDetails"), openDetails, { class: "primary" });
  const advice = h("p", {}, t(isFirefox ? "cureFirefox" : "cureChromium"));
  return { name, mark: "todo", body: [advice, h("div", {}, control)] };
}

/**
 * @param {State} state @param {Host.KeyStatus | undefined} key @param {() => unknown} changed
 * @returns {Step}
 */
function keyStep({ connected }, key, changed) {
  const name = "key";
  if (!connected) return { name, mark: "unknown", body: muted(t("needsHost")) };
  if (!key) return { name, mark: "unknown", body: muted(t("checking")) };
  if (isReady(key)) return { name, mark: "done", body: muted(keyInWords(key)) };
  const command = `catcron key set${key.modelId ? ` --model ${key.modelId}` : ""}`;
  const body = [h("p", {}, t("keyIsFor")), keyForm(key, changed), cure(t("cureKey"), command)];
  return { name, mark: "optional", body };
}

/** @param {string} advice @param {string} command */
function cure(advice, command) {
  return [h("p", {}, advice), copyable(command)];
}

/** Firefox asks only while it is still handling the click, so nothing may be awaited first. */
async function askFirefox() {
  await chrome.permissions.request({ permissions: ["userScripts"] });
  recheck();
}

function openDetails() {
  return chrome.tabs.create({ url: `chrome://extensions/?id=${chrome.runtime.id}` });
}
