// The search service that every model uses.

import { div, h, render } from "../lib/dom.js";
import { action, toast } from "../lib/feedback.js";
import { field, secretInput, select, textIn } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { card, muted } from "../lib/widgets.js";

/** @param {AbortSignal} signal */
export function searchCard(signal) {
  const place = h("div");
  const showChosen = () => {
    for (const part of place.querySelectorAll("[data-service]")) {
      const isChosen = part.getAttribute("data-service") === place.querySelector("select")?.value;
      part.toggleAttribute("hidden", !isChosen);
    }
  };
  place.onchange = showChosen;
  live(async () => {
    render(place, searchForm(await call("search.get")));
    showChosen();
  }, signal);
  return card(t("webSearch"), place);
}

/** @param {Host.SearchState} state */
function searchForm(state) {
  const onsubmit = action(async (form) => {
    const data = new FormData(form);
    const service = /** @type {Host.SearchState["service"]} */ (textIn(data, "service"));
    const kept = service === state.service ? { url: state.url, keyEnv: state.keyEnv } : {};
    const given =
      service === "searxng" ? { url: textIn(data, "url") } : { key: textIn(data, "key") };
    await call("search.set", { service, ...kept, ...given });
    form.elements.key.value = "";
    toast(t("saved"));
  });
  const services = [
    ["", t("searchOnServer")],
    ["searxng", "SearXNG"],
    ["tavily", "Tavily"],
  ];
  const value = state.service === "searxng" ? state.url : undefined;
  const url = h("input", { name: "url", value, spellcheck: "false" });
  const key = secretInput({ name: "key", placeholder: state.hasKey ? t("keyKept") : "" });
  return h(
    "form",
    { class: "stack tight", onsubmit, "data-key": JSON.stringify(state) },
    muted(t("webSearchHint")),
    field(t("searchService"), select({ name: "service" }, services, state.service)),
    h("div", { "data-service": "searxng" }, field(t("searxngUrl"), url)),
    h("div", { "data-service": "tavily" }, field(t("tavilyKey"), key)),
    div("row end", h("button", {}, t("saveSearch"))),
  );
}
