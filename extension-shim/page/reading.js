// Reading a page: an element's markup, or the element as the user sees it.

/** The copy by whose numbers the host names an element. @type {ReturnType<typeof takeSnapshot> | undefined} */
let lastRead;

/** @param {Host.ReadSource} wanted */
function readSource({ selector, removeTags, maxLength }) {
  const holder = inert.createElement("div");
  holder.append(inert.importNode(elementToRead(selector), true));
  const unwanted = searchBy("removeTags", () => holder.querySelectorAll(removeTags.join()));
  for (const element of unwanted) element.remove();
  return describePage(holder.innerHTML, maxLength);
}

/** @param {Omit<Host.ReadShown, "tabId">} wanted */
function readShown({ selector, find, maxLength, nextReference: first, reference }) {
  if (first !== null) numberControlsFrom(first);
  if (window !== top && !(innerWidth && innerHeight)) return describePage("<body/>", maxLength);
  const facts = { fromCache: isFromCache() };
  if (!document.contentType.includes("html")) {
    const { contentType } = document;
    return { ...describePage(documentSource(), maxLength), ...facts, contentType };
  }
  lastRead = takeSnapshot(elementToRead(selector), find, first !== null);
  const { root, matches, elements } = lastRead;
  if (reference) matches[reference] = [elements.indexOf(requireControl(reference))];
  return { ...describePage(asMarkup(root), maxLength), ...facts, nextReference, matches };
}

/**
 * A number that changes when the shown text does. There is none while the page is about to leave.
 * @param {string} selector @param {string[]} ignore
 */
function digestShown(selector, ignore) {
  if (!document.contentType.includes("html")) return { digest: 0 };
  const refresh = document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content");
  const [, seconds, onward] =
    /^\s*(\d+)[^;,]*[;,]\s*(?:url\s*=)?['"\s]*([^'"]+)/i.exec(refresh ?? "") ?? [];
  if (Number(seconds) <= 10 && URL.parse(onward, location.href)?.href !== location.href) return {};
  const { root, matches, copies } = takeSnapshot(elementToRead(selector), ignore);
  for (const number of Object.values(matches).flat()) copies[number].replaceChildren();
  const values = copies.map((copy) => copy.getAttribute("value") ?? copy.getAttribute("alt") ?? "");
  const text = root.textContent + values.join("");
  let digest = 0;
  for (let at = 0; at < text.length; at++) digest = (digest * 31 + text.charCodeAt(at)) | 0;
  return { digest };
}

/** @param {string} selector @returns {Host.Sighting} */
function describeElement(selector) {
  const element = findElement(selector);
  if (!element) return { found: false };
  const text = element.textContent.trim().slice(0, 10_000).toWellFormed();
  const visible = element.checkVisibility({ visibilityProperty: true });
  return { found: true, element: { selector, tag: element.localName, text, visible } };
}

/** For the host to name what the user points at: the page, and its elements by their numbers. */
function copyWholePage() {
  const { root, elements } = takeSnapshot(document.body, []);
  return { page: describePage(asMarkup(root), 10_000_000), elements };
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
