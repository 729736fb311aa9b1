// What a script has stored with `GM_setValue`, and the settings that the user has given it.

import { show, trashButton } from "../lib/dialog.js";
import { div, h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { card, clipped, muted, pager, quietButton } from "../lib/widgets.js";

// As many as the engine sends.
const PAGE = 50;

/** @param {AbortSignal} signal @param {string} id */
export function valuesCard(signal, id) {
  const listing = div("files values");
  const pages = h("div");
  let offset = 0;

  /** @param {Host.ShownValue} row */
  function item({ name, value }) {
    const shown = value ?? t("hiddenPassword");
    const words = [clipped(name), clipped(shown, value ? "code muted" : "muted")];
    return h(
      "li",
      { "data-key": name },
      quietButton(words, () => show(name, h("pre", {}, shown))),
      trashButton(name, t("removeValueConsequence"), () =>
        call("script.deleteValue", { id, name }),
      ),
    );
  }

  const refresh = live(async () => {
    /** @type {Host.ShownValues} */
    const { total, rows } = await call("script.values", { id, offset });
    if (offset > 0 && !rows.length) {
      offset = 0;
      return void refresh();
    }
    render(listing, total ? h("ul", {}, rows.map(item)) : muted(t("noValues")));
    const turnTo = (/** @type {number} */ to) => (offset = to);
    render(pages, pager({ offset, size: PAGE, total }, turnTo));
  }, signal);

  return card(t("values"), listing, pages);
}
