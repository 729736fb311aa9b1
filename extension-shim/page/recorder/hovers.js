// Telling when the user clicks something that is only there because the mouse is over another.

// A menu opens within this long of the mouse, and this long after a click it is the click's doing.
const OPENING_MS = 800;

/** @param {AbortSignal} signal */
function catcronHovers(signal) {
  /** For what a script has shown: what the mouse was over. @type {WeakMap<Node, Element>} */
  const openers = new WeakMap();
  /** @type {{element: Element, at: number} | undefined} */
  let over;
  let actedAt = 0;

  const observer = new MutationObserver((changes) => {
    const now = Date.now();
    if (!over || now - over.at > OPENING_MS || now - actedAt < OPENING_MS) return;
    for (const { target, addedNodes, attributeName, oldValue } of changes) {
      const wasHidden =
        attributeName === "hidden" ||
        /display: none|visibility: hidden|(^| )(hidden|hide|d-none)( |$)/.test(oldValue ?? "");
      const isOpened = attributeName === "class" && isOpen(target) && !OPEN.test(oldValue ?? "");
      const shown = wasHidden || isOpened ? [target] : addedNodes;
      for (const each of shown) openers.set(each, over.element);
    }
  });
  const OPEN = /(^|[ _-])(open|show|visible|hover)(ed)?( |$)/;
  const isOpen = (/** @type {any} */ element) => OPEN.test(element.getAttribute("class") ?? "");
  const attributeFilter = ["style", "hidden", "class"];
  observer.observe(document, {
    subtree: true,
    childList: true,
    attributeFilter,
    attributeOldValue: true,
  });
  signal.addEventListener("abort", () => observer.disconnect());

  /** What a rule such as `li:hover > ul {display: block}` has under the mouse. @param {Element} element */
  function byStyle(element) {
    for (const { selectorText, style } of hoverRules(element.getRootNode())) {
      const shows = (style.display && style.display !== "none") || style.visibility === "visible";
      for (const selector of shows ? selectorText.split(/,(?![^(]*\))/) : []) {
        const [, hovered] = /^(.*:hover[^\s>+~)]*)[\s>+~]/.exec(selector) ?? [];
        if (!hovered || /\([^)]*$/.test(hovered)) continue;
        const shown = element.closest(selector);
        const opener = shown?.parentElement?.closest(hovered);
        const handle = shown && opener && handleOf(opener, shown);
        if (handle) return handle;
      }
    }
  }

  /** Its first words that are there without the mouse. @param {Element} opener @param {Element} shown */
  function handleOf(opener, shown) {
    return takeSnapshot(opener, []).elements.find((element) => {
      const hasText = [...element.childNodes].some((it) => it.nodeValue?.trim());
      return hasText && !shown.contains(element) && element.checkVisibility();
    });
  }

  return {
    /** @param {Element} element */
    entered(element) {
      if (over?.element !== element) over = { element, at: Date.now() };
    },
    acted() {
      actedAt = Date.now();
    },
    /** @param {Element} element */
    openerOf(element) {
      for (let /** @type {Element | null} */ at = element; at; at = shownParent(at)) {
        const opener = openers.get(at);
        if (!opener?.isConnected || opener === element || !kindOf(opener)) continue;
        // An item may hold its own submenu, and is known by the part that is always there.
        return opener.contains(at) && opener !== at ? handleOf(opener, at) : opener;
      }
      return byStyle(element);
    },
  };
}
