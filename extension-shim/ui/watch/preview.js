// The watched text, exactly as a run will read it.

import { h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { muted, notice } from "../lib/widgets.js";

const SHOWN_CHARACTERS = 20_000;

export function watchPreview() {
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
      render(element, content(found));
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

/** @param {Host.Suggestion} found */
function content({ watch, preview: { text } }) {
  const rest = text.length - SHOWN_CHARACTERS;
  const shown = h("pre", { tabindex: 0, dir: "auto" }, text.slice(0, SHOWN_CHARACTERS));
  return [
    text ? shown : notice("warn", t("watchEmpty")),
    rest > 0 && h("small", {}, t("watchMoreText", rest)),
    h("small", {}, t(watch.browser ? "watchInBrowserHint" : "watchByFetchHint")),
  ];
}
