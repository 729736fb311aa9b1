// A watch that has lost its part: the page as it was then, the candidates, and picking again.

/** @import {Child} from "../lib/dom.js" */
import { startPicker } from "../../page/inject.js";
import { div, h, svg } from "../lib/dom.js";
import { complain, toast } from "../lib/feedback.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { button, card, muted } from "../lib/widgets.js";

/** @param {Host.Task} task @param {Host.Doubt} doubt */
export function stoppedWatch(task, doubt) {
  /** @param {Host.Target} target */
  async function use(target) {
    await call("watch.mend", { id: task.id, target });
    toast(t("stoppedMended"));
  }
  const before = !doubt.candidates.length && muted(t("stoppedNoCandidates"));
  const after = h("div", {}, pickAgainButton(task, "primary"));
  return card(t("stoppedTitle"), candidateChoice(doubt, use, { before, after }));
}

/**
 * @param {Host.Doubt} doubt @param {(target: Host.Target) => unknown} use
 * @param {{before?: Child, after?: Child}} [around]
 */
export function candidateChoice({ candidates, picture }, use, { before, after } = {}) {
  const items = candidates.map((each) => candidate(each, use));
  const choice = items.length > 0 && [
    muted(t("stoppedChoose")),
    h("ol", { class: "candidates" }, items),
  ];
  const words = div("stack tight", before, choice, after);
  return div("stopped", words, picture && marked(picture, candidates));
}

/** @param {Host.Task} task @param {string} style */
export function pickAgainButton({ id, watch, scriptId }, style) {
  // What is picked comes from the page as the user sees it, which not every script may read.
  if (!watch?.url || watch.path || (scriptId && watch.browser !== true)) return null;
  return button(t("pickAgain"), () => openPicker(watch, id), { class: style });
}

/** @param {Host.Watch} watch @param {string} taskId */
async function openPicker(watch, taskId) {
  const { url: address = "" } = watch;
  // Not awaited here, since a quick page would load before anything listened.
  const opening = chrome.tabs.create({ url: address });
  /** @param {{tabId: number, frameId: number, url: string}} loaded */
  async function onLoaded({ tabId, frameId, url }) {
    // The user may close the picker to sign in, and then it comes again on the next page.
    const isThePage = URL.parse(url)?.pathname === new URL(address).pathname;
    if (tabId !== (await opening).id || frameId || !url.startsWith("http")) return;
    if (isThePage) chrome.webNavigation.onCompleted.removeListener(onLoaded);
    await startPicker(tabId, { taskId, readAs: watch.as ?? "text" }).catch(complain);
  }
  chrome.webNavigation.onCompleted.addListener(onLoaded);
  await opening;
}

/** @param {Host.Candidate} candidate @param {(target: Host.Target) => unknown} use */
function candidate({ text, place, target }, use) {
  const words = div(
    "words",
    h("b", { dir: "auto" }, text),
    place && h("small", { dir: "auto" }, place),
  );
  return h("li", {}, words, target && button(t("stoppedUse"), () => use(target)));
}

/** @param {string} picture @param {Host.Candidate[]} candidates */
function marked(picture, candidates) {
  const percent = (/** @type {number} */ share) => `${share * 100}%`;
  const frames = candidates.map(({ box }, index) => {
    if (!box) return null;
    const [x, y, width, height] = [box.left, box.top, box.width, box.height].map(percent);
    return [
      svg("rect", { x, y, width, height }),
      svg("text", { x, y, dx: -12, dy: 11 }, `${index + 1}`),
    ];
  });
  const image = h("img", { src: `data:image/jpeg;base64,${picture}`, alt: t("stoppedPicture") });
  return h("figure", {}, image, svg("svg", { "aria-hidden": true }, frames));
}
