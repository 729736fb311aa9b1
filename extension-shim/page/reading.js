// Reading a page: an element's markup, or the element as the user sees it.

const DATA_TAG = /^(script|style|noscript|template|title|head)$/;
// A copy in an inert document loads no image and runs no custom element.
const inert = document.implementation.createHTMLDocument();

/** @param {Host.ReadSource} wanted */
function readSource({ selector, removeTags, maxLength }) {
  const holder = inert.createElement("div");
  holder.append(inert.importNode(elementToRead(selector), true));
  const unwanted = searchBy("removeTags", () => holder.querySelectorAll(removeTags.join()));
  for (const element of unwanted) element.remove();
  return describePage(holder.innerHTML, maxLength);
}

/**
 * With its shadow trees, its own site's frames and what its fields hold, and without what styles
 * hide. The digest tells whether it has changed.
 * @param {Omit<Host.ReadShown, "tabId">} wanted
 */
function readShown({ selector, ignore, maxLength, nextReference: first }) {
  if (first !== null) numberControlsFrom(first);
  const isHtml = document.contentType.includes("html");
  const html = isHtml ? shownHtml(selector, ignore, first !== null) : documentSource();
  let digest = 0;
  for (let at = 0; at < html.length; at++) digest = (digest * 31 + html.charCodeAt(at)) | 0;
  const contentType = isHtml ? undefined : document.contentType;
  const fromCache = isFromCache();
  return { ...describePage(html, maxLength), contentType, fromCache, digest, nextReference };
}

/** @param {string} selector @returns {Host.Sighting} */
function describeElement(selector) {
  const element = findElement(selector);
  if (!element) return { found: false };
  const text = element.textContent.trim().slice(0, 10_000).toWellFormed();
  const visible = element.checkVisibility({ visibilityProperty: true });
  return { found: true, element: { selector, tag: element.localName, text, visible } };
}

/** @param {string} selector */
function elementToRead(selector) {
  return requireElement(selector, `selector: nothing matches ${selector}`);
}

/** @param {string} html @param {number} maxLength */
function describePage(html, maxLength) {
  const [loading] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));
  return {
    title: document.title.toWellFormed(),
    url: location.href,
    html: html.slice(0, maxLength).toWellFormed(),
    truncated: html.length > maxLength,
    totalLength: html.length,
    status: loading?.responseStatus || 200,
  };
}

/** For the page or its data, nothing at all came over the network, not even a "not modified". */
function isFromCache() {
  return performance.getEntries().some((/** @type {any} */ entry) => {
    const isData = ["navigation", "fetch", "xmlhttprequest"].includes(entry.initiatorType);
    return isData && entry.transferSize === 0 && entry.decodedBodySize > 0;
  });
}

/** A feed or a text file, without the viewer that the browser puts around it. */
function documentSource() {
  if (!document.contentType.endsWith("xml")) return document.body.textContent;
  const viewed = document.querySelector("#webkit-xml-viewer-source-xml > *");
  return new XMLSerializer().serializeToString(viewed ?? document.documentElement);
}

/** @param {string} selector @param {string[]} ignore @param {boolean} withControls */
function shownHtml(selector, ignore, withControls) {
  /** @param {any} element @param {Element} parent */
  function copy(element, parent) {
    if (DATA_TAG.test(element.localName) || ignore.some((each) => element.matches(each))) return;
    const { display, visibility } = getComputedStyle(element);
    if (display === "none") return;
    const shell = shellOf(element);
    for (const child of childrenOf(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) copy(child, shell);
      else if (child.nodeType === Node.TEXT_NODE && visibility === "visible") {
        shell.append(child.nodeValue ?? "");
      }
    }
    const edge = /^(inline|contents|ruby.*)$/.test(display) ? "" : " ";
    parent.append(edge, ...(withControls ? markControl(element, shell) : [shell]), edge);
  }

  const element = elementToRead(selector);
  const all = searchBy("ignore", () => ignore.find((each) => element.closest(each)));
  if (all) throw new PageError("invalidParams", `ignore: “${all}” covers all that is watched`);
  const holder = inert.createElement("div");
  if (DATA_TAG.test(element.localName) || element instanceof HTMLMetaElement) {
    holder.append(element.getAttribute("content") ?? element.textContent);
  } else copy(element, holder);
  return holder.innerHTML;
}

/** @param {any} element @returns {Iterable<Node>} */
function childrenOf(element) {
  if (element.localName === "slot") return element.assignedNodes({ flatten: true });
  if (element.localName === "textarea") return [inert.createTextNode(element.value)];
  if (element.localName === "iframe") return element.contentDocument?.body?.childNodes ?? [];
  return (element.shadowRoot ?? element).childNodes;
}

/** @param {any} element */
function shellOf(element) {
  const name = element.localName;
  const isKept = /^[a-z][a-z\d]*$/.test(name) && !/^(iframe|html|body|svg|math)$/.test(name);
  const shell = inert.createElement(isKept ? name : "span");
  const names = name === "input" ? ["type", "autocomplete", "alt", "checked"] : ["alt"];
  if (name === "input" && !/^(password|hidden)$/.test(element.type)) names.push("value");
  for (const each of [...names, "open"]) {
    if (element[each]) shell.setAttribute(each, element[each]);
  }
  // A list shows its first option unasked, and a plain fetch does not mark that one either.
  const isChosen = element.selected && (element.index > 0 || element.defaultSelected);
  shell.toggleAttribute("selected", name === "option" && Boolean(isChosen));
  return shell;
}
