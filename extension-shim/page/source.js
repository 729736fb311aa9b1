/** Functions that are sent into a page as text, so each must stand alone and cannot throw back. */

/**
 * @param {string} selector
 * @param {number} maxLength
 * @param {string[]} removeTags
 */
export function serializePage(selector, maxLength, removeTags) {
  let field = "selector";
  try {
    const element = document.querySelector(selector);
    if (!element) {
      return { failure: { code: "notFound", message: `selector: nothing matches ${selector}` } };
    }
    // A copy in an inert document loads no image and runs no custom element.
    const holder = document.implementation.createHTMLDocument().createElement("div");
    holder.append(holder.ownerDocument.importNode(element, true));
    field = "removeTags";
    for (const unwanted of holder.querySelectorAll(removeTags.join())) unwanted.remove();
    const html = holder.innerHTML;
    const [loading] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));
    return {
      title: document.title.toWellFormed(),
      url: location.href,
      html: html.slice(0, maxLength).toWellFormed(),
      truncated: html.length > maxLength,
      totalLength: html.length,
      status: loading?.responseStatus || 200,
    };
  } catch (error) {
    return { failure: { code: "invalidParams", message: `${field}: ${error}` } };
  }
}

/** @param {string} selector */
export function describeElement(selector) {
  try {
    const element = document.querySelector(selector);
    if (!element) return {};
    const text = element.textContent.trim();
    return {
      element: {
        selector,
        tag: element.localName,
        text: text.slice(0, 10_000).toWellFormed(),
        visible: element.checkVisibility({ visibilityProperty: true }),
      },
    };
  } catch (error) {
    return { failure: { code: "invalidParams", message: `selector: ${error}` } };
  }
}
