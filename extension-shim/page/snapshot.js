// A copy of a page as the user sees it: with its shadow trees, its own site's frames and what its
// fields hold, and with what styles hide left empty. The host finds things in this copy.

const DATA_TAG = /^(script|style|noscript|template|title|head|catcron-(picker|recorder))$/;
const KEPT_ATTRIBUTE =
  /^(id|class|role|name|type|for|title|alt|placeholder|autocomplete|itemprop|colspan|rowspan|open|contenteditable|aria-(label|labelledby|disabled)|data-[a-z\d-]+)$/;
// As in the host's targets/css.py.
const OUT_OF_REACH = "data-catcron-inner";
// A copy in an inert document loads no image and runs no custom element.
const inert = document.implementation.createHTMLDocument();

/**
 * `elements` and `copies` are in the page's order, and `matches` has places in them.
 * @param {Element} top @param {string[]} find Selectors. @param {boolean} [withControls]
 */
function takeSnapshot(top, find, withControls = false) {
  const [elements, copies] = /** @type {Element[][]} */ ([[], []]);
  /** @type {Record<string, number[]>} */
  const matches = Object.fromEntries(find.map((selector) => [selector, []]));

  /** @param {any} element @param {Element} parent */
  function copy(element, parent) {
    const isData = DATA_TAG.test(element.localName) || element.localName === "meta";
    if (isData && element !== top) return;
    const style = getComputedStyle(element);
    const shell = isData ? inert.createElement("span") : shellOf(element, style);
    for (const selector of find) {
      const test = () => (element === top ? element.closest(selector) : element.matches(selector));
      if (searchBy("selector", test)) matches[selector].push(elements.length);
    }
    elements.push(element);
    copies.push(shell);
    if (isData) shell.append(element.getAttribute("content") ?? element.textContent);
    else if (style.display === "none") {
      shell.toggleAttribute("hidden");
      return void parent.append(withControls ? "" : shell);
    }
    for (const child of isData ? [] : childrenOf(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) copy(child, shell);
      else if (child.nodeType === Node.TEXT_NODE && style.visibility === "visible") {
        shell.append(child.nodeValue ?? "");
      }
    }
    const edge = /^(inline|contents|ruby.*)$/.test(style.display) ? "" : " ";
    parent.append(edge, ...(withControls ? markControl(element, shell) : [shell]), edge);
  }

  const holder = inert.createElement("div");
  copy(top, holder);
  const root = withControls ? holder : copies[0];
  root.setAttribute("lang", document.documentElement.lang);
  return { root, matches, elements, copies };
}

/** As XHTML, which keeps any nesting that scripts have built. @param {Element} root */
function asMarkup(root) {
  return new XMLSerializer().serializeToString(root);
}

/** @param {any} element @returns {Iterable<Node>} */
function childrenOf(element) {
  if (element.localName === "slot") return element.assignedNodes({ flatten: true });
  if (element.localName === "textarea") return [inert.createTextNode(element.value)];
  if (element.localName === "iframe") {
    const body = element.contentDocument?.body;
    // An editor's frame is a field, by its body.
    return body?.isContentEditable ? [body] : (body?.childNodes ?? []);
  }
  return (element.shadowRoot ?? element).childNodes;
}

/** What an element is drawn in, out of shadow trees too. @param {Element} element */
function shownParent(element) {
  const host = /** @type {ShadowRoot | null} */ (element.parentNode)?.host;
  return element.assignedSlot ?? element.parentElement ?? (host instanceof Element ? host : null);
}

/** @param {any} element @param {CSSStyleDeclaration} style */
function shellOf(element, style) {
  const name = /^[a-z][a-z\d-]*$/.test(element.localName) ? element.localName : "x-other";
  // A reader of HTML would pass over what is in these.
  const shell = inert.createElement(/^(iframe|svg|math)$/.test(name) ? `x-${name}` : name);
  for (const each of element.getAttributeNames()) {
    const value = element.getAttribute(each);
    const isShort = value.length <= (each.startsWith("data-") ? 100 : 1000);
    if (KEPT_ATTRIBUTE.test(each) && isShort) shell.setAttribute(each, value);
  }
  for (const [each, value] of Object.entries(presentState(element, style))) {
    if (value) shell.setAttribute(each, value === true ? "" : value);
  }
  // Cents are often raised by a style alone.
  const isRaised = /super|top/.test(style.verticalAlign) && style.display.startsWith("inline");
  if (isRaised && /^\d\d$/.test(element.textContent)) shell.classList.add("is-cents");
  return shell;
}

/** What its attributes do not tell. @param {any} element @param {CSSStyleDeclaration} style */
function presentState(element, style) {
  const name = element.localName;
  const isForeignFrame = name === "iframe" && !element.contentDocument;
  const isOpenField = name === "input" && element.type !== "hidden" && !isSecret(element);
  // A list shows its first option unasked, and a plain fetch does not mark that one either.
  const isChosen = element.selected && (element.index > 0 || element.defaultSelected);
  const href = name === "a" && element.getAttribute("href");
  return {
    href: href && (href === "#" ? href : URL.parse(href, element.baseURI)?.href.slice(0, 8192)),
    src: (isForeignFrame || name === "img") && element.src.startsWith("http") && element.src,
    value: (isOpenField || name === "button") && element.value,
    checked: name === "input" && element.checked,
    selected: name === "option" && isChosen,
    disabled: element.hasAttribute("disabled"),
    style: style.textDecorationLine.includes("line-through") && "text-decoration:line-through",
    [OUT_OF_REACH]: Boolean(element.shadowRoot) || name === "iframe",
  };
}
