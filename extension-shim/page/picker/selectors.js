// Naming an element with a selector that is likely to outlive the site's next release.

function catcronSelectors() {
  const NAMING_ATTRIBUTES = ["data-testid", "data-test", "data-qa", "itemprop", "name", "role"];
  const LANDMARKS = /^(main|article|aside|nav|header|footer|table|form|time|h1|h2|pre|dl|ol|ul)$/;
  const FROM_A_TOOL = /^(css|sc|jsx|jss|svelte|astro|ng|emotion|ember|radix|mui|headlessui)[-_\d]/i;
  // A class that says how a thing looks, or what state it is in, goes just when the news comes.
  const LOOK =
    /^(-?[mp][trblxyse]?|[wh]|d|min|max|col|gap|space|text|font|bg|border|rounded|shadow|flex|grid|items|justify|align|float|overflow|leading|tracking|opacity)(-|$)|^(row|block|inline|relative|absolute|clearfix|bold|red|green)$/;
  const STATE =
    /(^|[-_])(is|has|active|selected|current|open|closed|hover|focus|hidden|visible|show|loaded|loading|ready|disabled|odd|even|first|last|new|up|down|success|warning|danger|error|pending|sold|soldout|(in|of)-?stock|(un)?available)([-_]|$)|--/i;
  const CSS_MODULE = /^([A-Za-z][\w-]*?__)(?=[\w-]*[\dA-Z])[\w-]{5,8}$/;
  // Those of which a page often has many, all as little worth watching.
  const NOISE = /(^|[^a-z])(time|timestamp|ago|clock|ad|ads|advert)([^a-z]|$)/i;
  const MOST_ANCHORS = 8;

  /** Whether a person chose this name, and not a build. @param {string} name */
  function isWritten(name) {
    const words = name.replace(/[-_]?\d{1,2}$/, "").split(/[-_]+|(?<=[a-z])(?=[A-Z])/);
    const isWord = (/** @type {string} */ word) =>
      /^(?:[a-z]{1,3}|[A-Z]{3,}|[^\0-\x7f]+)$/.test(word) ||
      (/^[A-Za-z][a-z]{2,}$/.test(word) && /[aeiouy]/i.test(word) && !/[^aeiouy]{5}/i.test(word));
    return name.length > 1 && !FROM_A_TOOL.test(name) && words.every(isWord);
  }

  /** What can be said of an element by itself, best first. @param {Element} element */
  function namesOf(element) {
    const tag = CSS.escape(element.localName);
    const id = element.getAttribute("id") ?? "";
    const names = isWritten(id) ? [`#${CSS.escape(id)}`] : [];
    for (const attribute of NAMING_ATTRIBUTES) {
      const value = element.getAttribute(attribute) ?? "";
      if (isWritten(value)) names.push(`[${attribute}="${CSS.escape(value)}"]`);
    }
    for (const name of element.classList) {
      const stem = CSS_MODULE.exec(name)?.[1];
      if (LOOK.test(name) || STATE.test(stem ?? name)) continue;
      if (stem) names.push(`[class*="${stem}"]`);
      else if (isWritten(name)) names.push(`.${CSS.escape(name)}`, `${tag}.${CSS.escape(name)}`);
    }
    return LANDMARKS.test(tag) || tag.includes("-") ? [...names, tag] : names;
  }

  /** @param {string} selector @param {Element} element */
  function isOnly(selector, element) {
    const found = document.querySelectorAll(selector);
    return found.length === 1 && found[0] === element;
  }

  /** The ancestors that a name alone finds, nearest first. @param {Element} element */
  function anchorsOf(element) {
    const anchors = [];
    let at = element.parentElement;
    for (; at && at !== document.body && anchors.length < MOST_ANCHORS; at = at.parentElement) {
      const ancestor = at;
      const name = namesOf(at).find((each) => isOnly(each, ancestor));
      if (name) anchors.push({ name, element: at });
    }
    return anchors;
  }

  /** As few positions as tell it from the others. @param {Element} element @param {string} from */
  function byPosition(element, from) {
    const steps = [];
    for (let at = element; at.parentElement && !at.matches(from); at = at.parentElement) {
      const alike = [...at.parentElement.children].filter((each) => each.tagName === at.tagName);
      const place = alike.length > 1 ? `:nth-of-type(${alike.indexOf(at) + 1})` : "";
      steps.unshift(`${CSS.escape(at.localName)}${place}`);
      const name = namesOf(element)[0];
      const tries = [`${from} ${steps.join(" > ")}`, `${from} > ${steps.join(" > ")}`];
      if (name && at !== element) tries.unshift(`${from} ${steps[0]} ${name}`);
      const found = tries.find((each) => isOnly(each, element));
      if (found) return found;
    }
    return `${from} > ${steps.join(" > ")}`;
  }

  /** @param {Element} element */
  function selectorFor(element) {
    const tag = CSS.escape(element.localName);
    const [names, anchors] = [namesOf(element), anchorsOf(element)];
    const inside = [...element.children].slice(0, 5).flatMap(namesOf);
    const tries = [
      ...names,
      ...anchors.flatMap(({ name }) => [...names, tag].map((own) => `${name} ${own}`)),
      ...anchors.slice(0, 1).map(({ name }) => `${name} > ${tag}`),
      ...inside.map((name) => `${tag}:has(> ${name})`),
    ];
    const found = tries.find((each) => isOnly(each, element));
    return found ?? byPosition(element, anchors[0]?.name ?? "body");
  }

  /** One time stamp stands for all of its kind. @param {Element} element @param {Element} part */
  function selectorToIgnore(element, part) {
    const kind = namesOf(element).find((name) => NOISE.test(name) && !part.closest(name));
    return kind ?? selectorFor(element);
  }

  return { selectorFor, selectorToIgnore };
}
