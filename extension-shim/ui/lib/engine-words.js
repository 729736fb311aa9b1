// The engine's messages in the browser's language. The engine speaks and stores English, which
// scripts rely on. `_locales/*/engine.json` maps its sentences, with $1 for each part that varies.

/** @type {{pattern: RegExp, translation: string}[]} */
let sentences = [];

// Longer text is someone's own words, and costly to match.
const LONGEST = 5000;

// A prefix or advice around any other sentence. It is tried first, or that one would swallow it.
const WRAPPER = /^\w+: \$1$|^\$1\. /;

export const wordsLoaded = load();

async function load() {
  const locale = chrome.i18n.getMessage("languageTag").replace("-", "_");
  const file = await fetch(chrome.runtime.getURL(`_locales/${locale}/engine.json`));
  /** @type {[string, string][]} */
  const entries = Object.entries(await file.json());
  const rank = (/** @type {string} */ english) =>
    (WRAPPER.test(english) ? LONGEST : 0) + english.length;
  sentences = entries
    .sort(([one], [other]) => rank(other) - rank(one))
    .map(([english, translation]) => ({ pattern: patternOf(english), translation }));
}

/** @param {string} english */
function patternOf(english) {
  const pieces = english.split(/\$\d/).map((piece) => piece.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return new RegExp(`^${pieces.join("(.*?)")}$`, "s");
}

/**
 * Text that is not known stays as it is. `$1` copies a part, and `%1` translates it in turn.
 * @param {string} text
 * @returns {string}
 */
export function inWords(text) {
  for (const { pattern, translation } of text.length > LONGEST ? [] : sentences) {
    const parts = pattern.exec(text);
    if (!parts) continue;
    return translation.replace(/([$%])(\d)/g, (_, mark, index) =>
      mark === "%" ? inWords(parts[index]) : parts[index],
    );
  }
  const [, field, fault] = splitField(text);
  return field ? `${field}: ${inWords(fault)}` : text;
}

/** A refusal begins with the field at fault, as in "retry.times: …". @param {string} text */
export function splitField(text) {
  return /^([a-z][\w.[\]]{0,80}): (.*)$/s.exec(text.length > LONGEST ? "" : text) ?? [];
}
