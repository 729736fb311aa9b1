// Finding an element, and saying why a call failed.

class PageError extends Error {
  /** @param {string} code One of the protocol's. @param {unknown} message */
  constructor(code, message) {
    super(`${message}`);
    this.code = code;
  }
}

/**
 * Name the parameter if its selector is not valid.
 * @template T @param {string} parameter @param {() => T} search
 */
function searchBy(parameter, search) {
  try {
    return search();
  } catch (error) {
    throw new PageError("invalidParams", `${parameter}: ${error}`);
  }
}

/** @param {string} selector */
function findElement(selector) {
  return searchBy("selector", () => document.querySelector(selector));
}

/** @param {string} selector @param {string} [ifMissing] */
function requireElement(selector, ifMissing = `${selector} matches nothing`) {
  const element = findElement(selector);
  if (!element) throw new PageError("notFound", ifMissing);
  return element;
}

/** @param {Element} element */
function bringIntoView(element) {
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return element.getBoundingClientRect();
}
