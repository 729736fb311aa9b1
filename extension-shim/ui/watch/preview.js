// The watched text, exactly as a run will read it.

import { h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { button, muted, notice, statement } from "../lib/widgets.js";
import { outsideLink } from "../results/answer.js";
import { recordAt } from "../steps/live-tab.js";

const SHOWN_CHARACTERS = 20_000;
const SHOWN_ITEMS = 100;

/** @param {Host.Pick} [pick] What the user saw in the picker. */
export function watchPreview(pick) {
  const element = h("div", { class: "stack tight watch-preview", role: "status" });
  let latest = 0;

  /**
   * Resolves with the watch as it was read, or with nothing if it could not be or is outdated.
   * @param {Host.Watch} watch
   * @param {boolean} [chooseWay] Try it with and without the browser, and set `browser`.
   * @returns {Promise<Host.Suggestion | undefined>}
   */
  async function show(watch, chooseWay) {
    const turn = ++latest;
    render(element, muted(t("watchReading")));
    try {
      const found = chooseWay
        ? await call("watch.suggest", { watch })
        : { watch, preview: await call("watch.preview", { watch }) };
      if (turn !== latest) return;
      render(element, pick && caveats(pick, found), content(found));
      return found;
    } catch (error) {
      if (turn === latest) render(element, notice("bad", /** @type {Error} */ (error).message));
    }
  }

  /** The text was read with values that have since changed. */
  function clear() {
    latest++;
    render(element);
  }

  return { element, show, clear };
}

/** @param {Host.Pick} pick @param {Host.Suggestion} found */
function caveats({ meaning, target, text, digest }, { watch, preview }) {
  const isAsPicked = target?.selector ? watch.selector === target.selector : !watch.selector;
  const record = () => recordAt(watch.url ?? "");
  const isByPlace = meaning !== "first" && target?.selector;
  return (
    isAsPicked && [
      digest !== preview.digest &&
        notice("warn", t("watchDiffers"), " ", h("q", { dir: "auto" }, text)),
      digest !== preview.digest &&
        statement("notice", "steps", t("watchNeedsSteps"), button(t("recordJob"), record)),
      isByPlace && notice("warn", t("watchByPlace")),
    ]
  );
}

/** @param {Host.Suggestion} found */
function content({ watch, preview: { text, data } }) {
  const rest = data ? 0 : text.length - SHOWN_CHARACTERS;
  /** @type {{text: string, link?: string}[] | undefined} */
  const items = data?.added?.slice(0, SHOWN_ITEMS);
  const lines = items?.map((it) => h("li", {}, it.link ? outsideLink(it.link, it.text) : it.text));
  const shown = h(
    lines ? "ul" : "pre",
    { tabindex: 0, dir: "auto" },
    lines ?? text.slice(0, SHOWN_CHARACTERS),
  );
  return [
    text ? shown : notice("warn", t("watchEmpty")),
    items && h("small", {}, t("watchItemCount", data.added.length)),
    data?.value !== undefined && h("small", {}, t("watchNumberRead", `${data.value}`)),
    rest > 0 && h("small", {}, t("watchMoreText", rest)),
    h("small", {}, t(watch.browser ? "watchInBrowserHint" : "watchByFetchHint")),
  ];
}
