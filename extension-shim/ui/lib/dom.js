// Building elements, and bringing those on screen up to date in place. A string is always text.

/**
 * @typedef {Node | string | false | null | undefined | Children} Child
 * @typedef {Child[]} Children
 * @typedef {(event: any) => unknown} Handler
 * @typedef {Record<string, string | number | boolean | undefined | Handler>} Attributes
 */

/** @type {WeakMap<Element, Record<string, Handler>>} */
const handlers = new WeakMap();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Children} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} style Its classes. @param {Children} children */
export function div(style, ...children) {
  return h("div", { class: style }, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Children} children */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A message of the engine's, which puts commands and names between backticks. @param {string} text */
export function withCode(text) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/**
 * Make `parent` show `children`, keeping each element that has the same tag and `data-key`.
 * So focus, scrolling, selected and typed text, and open `<details>` outlive an update.
 * The new element is then thrown away: a handler finds its own through the event.
 * @param {Element} parent
 * @param {Children} children
 */
export function render(parent, ...children) {
  const focused = document.activeElement;
  const place = focused && parent.contains(focused) ? stops(parent).indexOf(focused) : -1;
  reconcile(parent, children);
  if (place < 0 || document.activeElement !== document.body) return;
  // What had the focus is gone. Left to the browser, Tab would start again from the top.
  const left = stops(parent).length ? stops(parent) : stops(parent.parentElement ?? parent);
  /** @type {HTMLElement | undefined} */ (left[place] ?? left.at(-1))?.focus({
    preventScroll: true,
  });
}

/** Where Tab stops. @param {Element} parent */
function stops(parent) {
  return [
    ...parent.querySelectorAll("a[href], summary, :is(button, input, select, textarea):enabled"),
  ];
}

/** @param {Element} parent @param {Children} children */
function reconcile(parent, children) {
  const spare = Map.groupBy([...parent.childNodes], identity);
  const wanted = nodes(children).map((fresh) => {
    const shown = spare.get(identity(fresh))?.shift();
    if (shown) update(shown, fresh);
    return shown ?? fresh;
  });
  for (const leftover of [...spare.values()].flat()) leftover.remove();
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Node} node */
function identity(node) {
  return `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;
}

/** @param {Node} shown @param {Node} fresh */
function update(shown, fresh) {
  if (!(shown instanceof Element && fresh instanceof Element)) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  setHandlers(shown, handlers.get(fresh) ?? {});
  reconcile(shown, [...fresh.childNodes]);
}

/**
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {Children} children
 */
function fill(element, attributes, children) {
  /** @type {Record<string, Handler>} */
  const own = {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") own[name] = value;
    else if (value === undefined) continue;
    else if (typeof value === "boolean" && !name.startsWith("aria-")) {
      element.toggleAttribute(name, value);
    } else element.setAttribute(name, String(value));
  }
  setHandlers(element, own);
  element.append(...nodes(children));
  return element;
}

/** @param {Element} element @param {Record<string, Handler>} own */
function setHandlers(element, own) {
  for (const name in handlers.get(element)) Object.assign(element, { [name]: null });
  handlers.set(Object.assign(element, own), own);
}

/** @param {Children} children @returns {Node[]} */
function nodes(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return nodes(child);
    if (!child) return [];
    return typeof child === "string" ? document.createTextNode(child) : child;
  });
}
