// The short form's question of what to be told of, in the terms of what was picked.

import { div, h, render } from "../lib/dom.js";
import { complain } from "../lib/feedback.js";
import { checkbox, field, group, select } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { notice } from "../lib/widgets.js";

/** @type {Record<string, string[]>} */
const LIMITS = { text: ["contains", "lacks"], number: ["below", "above"], items: ["contains"] };

/** @param {string[]} ways How the part can be read, from the likeliest. @param {() => void} onWay */
export function conditionChoices(ways, onWay) {
  const labels = ways.map((way) => [way, t(`watchAs_${way}`)]);
  const way = select({ name: "watch.as" }, labels);
  const choices = div("stack tight");
  const warning = h("div");

  /** A radio button, and what it needs to be typed. @param {string} value @param {string} label @param {object} [input] */
  function choice(value, label, input) {
    const radio = checkbox(label, { type: "radio", name: "when", value, checked: value === "any" });
    return div(
      "watch-choice",
      radio,
      input && h("input", { ...input, "aria-label": label, hidden: true }),
    );
  }

  function offer() {
    const kind = way.value === "number" ? { type: "number", step: "any" } : { maxlength: 300 };
    choices.replaceChildren(
      choice("any", t(`watchAny_${way.value}`)),
      ...LIMITS[way.value].map((key) => choice(key, t(`watchIf_${key}`), { name: key, ...kind })),
      choice("model", t("watchAskModel"), { name: "rule", placeholder: t("watchRuleHint") }),
    );
    render(warning);
  }

  choices.addEventListener("change", async ({ target }) => {
    if (!(target instanceof HTMLInputElement) || target.type !== "radio") return;
    for (const row of choices.children) {
      const [radio, input] = row.querySelectorAll("input");
      if (input) Object.assign(input, { required: radio.checked, hidden: !radio.checked });
      if (radio.checked) input?.focus();
    }
    const key = target.value === "model" ? await call("key.status").catch(complain) : undefined;
    const settings = h("a", { href: "#/settings", target: "_blank" }, t("tab_settings"));
    const isMissing = key?.needsKey && key.source === "none" && target.checked;
    render(warning, isMissing && notice("warn", t("watchNeedsKey"), " ", settings));
  });
  way.addEventListener("change", () => {
    offer();
    onWay();
  });
  offer();

  return {
    element: [
      ways.length > 1 && field(t("watchAs"), way),
      group(t("notifyOn"), "stack tight", choices, warning),
    ],
    way: () => (way.value === "text" ? {} : { as: /** @type {Host.Watch["as"]} */ (way.value) }),
    when() {
      /** @type {HTMLInputElement | null} */
      const input = choices.querySelector("input:required:not([name=rule])");
      const value = input?.type === "number" ? input.valueAsNumber : input?.value.trim();
      return input ? { when: { [input.name]: value } } : {};
    },
  };
}
