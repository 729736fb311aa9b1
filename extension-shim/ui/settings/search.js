// The search service that every model uses.

import { h, render } from "../lib/dom.js";
import { action, toast } from "../lib/feedback.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { card, field, muted } from "../lib/widgets.js";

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
    const text = (/** @type {string} */ name) => String(data.get(name) ?? "").trim() || null;
    const service = /** @type {Host.SearchState["service"]} */ (text("service"));
    const kept = service === state.service ? { url: state.url, keyEnv: state.keyEnv } : {};
    const given = service === "searxng" ? { url: text("url") } : { key: text("key") };
    await call("search.set", { service, ...kept, ...given });
    form.elements.key.value = "";
    toast(t("saved"));
  });
  const services = [
    ["", t("searchOnServer")],
    ["searxng", "SearXNG"],
    ["tavily", "Tavily"],
  ].map(([value, label]) => h("option", { value, selected: value === state.service }, label));
  const url = state.service === "searxng" ? state.url : undefined;
  const key = {
    type: "password",
    autocomplete: "off",
    placeholder: state.hasKey ? t("keyKept") : "",
  };
  return h(
    "form",
    { class: "stack tight", onsubmit, "data-key": JSON.stringify(state) },
    muted(t("webSearchHint")),
    field(t("searchService"), h("select", { name: "service" }, services)),
    h(
      "div",
      { "data-service": "searxng" },
      field(t("searxngUrl"), h("input", { name: "url", value: url, spellcheck: "false" })),
    ),
    h(
      "div",
      { "data-service": "tavily" },
      field(t("tavilyKey"), h("input", { name: "key", ...key })),
    ),
    h("div", { class: "row end" }, h("button", {}, t("saveSearch"))),
  );
}
