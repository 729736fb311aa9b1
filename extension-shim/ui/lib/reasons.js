// The engine's reasons in the dashboard's own words, which `_locales/*/reasons.json` has by code.

/** @type {Map<string, string>} */
let templates = new Map();

export const reasonsLoaded = load();

async function load() {
  const locale = chrome.i18n.getMessage("languageTag").replace("-", "_");
  const file = await fetch(chrome.runtime.getURL(`_locales/${locale}/reasons.json`));
  templates = new Map(Object.entries(await file.json()));
}

/** @param {Words} words @returns {string} */
export function inWords(words) {
  if (typeof words === "string") return words;
  const { code, text, params = {} } = words;
  const template =
    (code === "field" && templates.get(`field:${params.field}`)) || templates.get(code);
  if (template) return template.replace(/{(\w+)}/g, (mark, name) => inWords(params[name] ?? mark));
  // The engine's English stands, apart from any reason within it that we word differently.
  return Object.values(params)
    .filter((inner) => typeof inner !== "string")
    .reduce((whole, inner) => whole.replace(inner.text, () => inWords(inner)), text);
}
