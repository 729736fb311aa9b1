/** Sent into a page as text, so it must stand alone and cannot throw back. */

/**
 * An element as the user sees it: with its shadow trees, its own site's frames and what its fields
 * hold, and without what styles hide. The digest tells whether it has changed.
 * @param {string} selector
 * @param {string[]} ignore
 * @param {number} maxLength
 * @param {boolean} withControls Name each control, as `noteControls` has prepared.
 */
export function serializeShown(selector, ignore, maxLength, withControls = false) {
  const DATA = /^(script|style|noscript|template|title|head)$/;
  /** @type {Controls | undefined} */
  const controls = withControls ? Reflect.get(globalThis, "catcronControls") : undefined;
  // A copy in an inert document loads no image and runs no custom element.
  const inert = document.implementation.createHTMLDocument();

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

  /** @param {any} element @param {Element} parent */
  function copy(element, parent) {
    if (DATA.test(element.localName) || ignore.some((each) => element.matches(each))) return;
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
    parent.append(edge, ...(controls?.mark(element, shell) ?? [shell]), edge);
  }

  /** A feed or a text file, without the viewer that the browser puts around it. */
  function source() {
    if (!document.contentType.endsWith("xml")) return document.body.textContent;
    const viewed = document.querySelector("#webkit-xml-viewer-source-xml > *");
    return new XMLSerializer().serializeToString(viewed ?? document.documentElement);
  }

  /** @param {string} html @param {string} [contentType] */
  function answer(html, contentType) {
    let digest = 0;
    for (let at = 0; at < html.length; at++) digest = (digest * 31 + html.charCodeAt(at)) | 0;
    const [loading] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));
    return {
      title: document.title.toWellFormed(),
      url: location.href,
      html: html.slice(0, maxLength).toWellFormed(),
      truncated: html.length > maxLength,
      totalLength: html.length,
      status: loading?.responseStatus || 200,
      // Nothing at all came over the network, not even a "not modified".
      fromCache: [loading, ...performance.getEntriesByType("resource")].some((entry) => {
        const { initiatorType, transferSize, decodedBodySize } = /** @type {any} */ (entry ?? {});
        const isData = ["navigation", "fetch", "xmlhttprequest"].includes(initiatorType);
        return isData && transferSize === 0 && decodedBodySize > 0;
      }),
      contentType,
      digest,
    };
  }

  /** @param {string} code @param {string} message */
  const failure = (code, message) => ({ failure: { code, message } });
  let field = "selector";
  try {
    if (!document.contentType.includes("html")) return answer(source(), document.contentType);
    const element = document.querySelector(selector);
    if (!element) return failure("notFound", `selector: nothing matches ${selector}`);
    field = "ignore";
    const all = ignore.find((each) => element.closest(each));
    if (all) return failure("invalidParams", `ignore: “${all}” covers all that is watched`);
    const holder = inert.createElement("div");
    if (DATA.test(element.localName) || element instanceof HTMLMetaElement) {
      holder.append(element.getAttribute("content") ?? element.textContent);
    } else copy(element, holder);
    return answer(holder.innerHTML);
  } catch (error) {
    return failure("invalidParams", `${field}: ${error}`);
  }
}
