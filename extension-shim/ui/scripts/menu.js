// The commands that scripts have put in the popup.

import { h } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { translated } from "../lib/i18n.js";
import { button, clipped } from "../lib/widgets.js";

/** One section for each script that runs in the background or in the active tab. */
export async function scriptMenus() {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  const entries = await call("menu.list", { tabId: tab?.id });
  return [...Map.groupBy(entries, (entry) => entry.scriptId)].map(([scriptId, own]) => {
    const title = translated(own[0].scriptNames, own[0].scriptName);
    return h(
      "section",
      { class: "commands", "data-key": scriptId, "aria-label": title },
      h("header", {}, h("h2", {}, clipped(title))),
      h("ul", {}, own.map(command)),
    );
  });
}

/** @param {Host.MenuEntry} entry */
function command({ scriptId, context, id, name, title, input }) {
  const field =
    input && h("input", { value: input.text, placeholder: input.hint, "aria-label": name });
  const run = async () => {
    await call("menu.click", { scriptId, context, id, text: field?.value });
    close();
  };
  const go = button(clipped(name), run, { title });
  if (field)
    field.onkeydown = (event) =>
      event.key === "Enter" && !event.isComposing ? go.click() : undefined;
  return h("li", { "data-key": id }, go, field);
}
