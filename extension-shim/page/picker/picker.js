// Pointing at the part of a page to watch, and at parts of it to ignore.

/**
 * Why a part is picked, if not for a new watch: to mend a task's, or as a mark in a recording.
 * @typedef {{taskId?: string, readAs?: Host.Watch["as"], mark?: "expect" | "read" | "watch"}} Errand
 */

/** @param {string} css @param {Errand | null} errand */
function catcronPicker(css, errand) {
  // Only a new watch has parts to ignore.
  const isSingle = Boolean(errand) && errand?.mark !== "watch";
  if (document.querySelector("catcron-picker")) return;
  // A feed or a text file has no parts to point at.
  if (!document.contentType.includes("html")) {
    return void (errand || chrome.runtime.sendMessage({ picked: {} }));
  }

  const closing = new AbortController();
  /** Under the mouse, or where the keys have led. @type {Element | undefined} */
  let pointed;
  /** The way back down, after widening. @type {Element[]} */
  let trail = [];

  const commands = {
    widen: () => resize(widen),
    narrow: () => resize(narrow),
    whole: () => choose(document.body),
    cancel: close,
  };
  const overlay = catcronOverlay(css, commands, accept, errand);
  const choice = catcronChoice(errand, (offer) => {
    overlay.ask(offer);
    draw();
  });

  /** With that of its shadow trees. @param {Node} node @returns {string} */
  function textOf(node) {
    if (!(node instanceof Element))
      return node.nodeType === Node.TEXT_NODE ? (node.textContent ?? "") : "";
    return DATA_TAG.test(node.localName) ? "" : [...childrenOf(node)].map(textOf).join("").trim();
  }

  /** @param {Element} element @returns {Element[]} */
  function elementsIn(element) {
    return [...childrenOf(element)].filter((child) => child instanceof Element);
  }

  /** @param {Element} element */
  function hasText(element) {
    const { width, height } = element.getBoundingClientRect();
    return width * height > 0 && Boolean(textOf(element));
  }

  /** Wrappers that add no text are passed over. @param {Element} element */
  function widen(element) {
    let wider = element;
    const text = textOf(element);
    while (wider !== document.body && textOf(wider) === text)
      wider = shownParent(wider) ?? document.body;
    if (wider !== element) trail.push(element);
    return wider;
  }

  /** @param {Element} element @returns {Element} */
  function narrow(element) {
    return trail.pop() ?? elementsIn(element).find(hasText) ?? element;
  }

  /** Acts on what was picked last. @param {(element: Element) => Element} step */
  function resize(step) {
    const last = choice.lastIgnored();
    if (!choice.part) pointed = step(pointed ?? document.body);
    else if (!last) choose(step(choice.part));
    else {
      const element = step(last);
      if (!isInPart(element)) trail.pop();
      else choice.ignoreInstead(element);
    }
    draw();
  }

  /** To the next or the previous element that has text of its own. @param {1 | -1} direction */
  function walk(direction) {
    const hasOwnText = (/** @type {Element} */ element) =>
      [...childrenOf(element)].some((node) => node instanceof Text && node.data.trim());
    const all = takeSnapshot((!isSingle && choice.part) || document.body, []).elements.slice(1);
    const order = direction > 0 ? all : all.reverse();
    const ahead = order.slice(pointed ? order.indexOf(pointed) + 1 : 0);
    pointed = ahead.find((each) => hasOwnText(each) && hasText(each)) ?? pointed;
    pointed?.scrollIntoView({ block: "center" });
    trail = [];
    draw();
  }

  /** @param {Element} element */
  function isInPart(element) {
    const { part } = choice;
    // To ignore all of the part's text would leave nothing to watch.
    return Boolean(
      part && !isSingle && isShownIn(part, element) && textOf(element) !== textOf(part),
    );
  }

  /** @param {Element} element */
  function choose(element) {
    pointed = undefined;
    overlay.avoid(element);
    choice.choose(element);
  }

  function pick() {
    const element = pointed;
    if (!element) return;
    if (isInPart(element)) {
      [pointed, trail] = [undefined, []];
      choice.toggleIgnored(element);
    } else if (isSingle || !choice.part || !isShownIn(choice.part, element)) choose(element);
  }

  /** With no `chosen`, it is the first that is on offer. @param {Host.Pick} [chosen] */
  async function accept(chosen) {
    if (await choice.send(chosen)) close();
  }

  function close() {
    closing.abort();
    clearInterval(redrawing);
    overlay.host.remove();
  }

  function draw() {
    // The page has removed or hidden the picker, which must not go on taking its keys.
    if (!overlay.glass.checkVisibility()) return close();
    /** @type {Frame[]} */
    const frames = [];
    choice.followRedraw();
    const { part } = choice;
    if (part) frames.push({ element: part, kind: "watched" });
    for (const element of choice.covered()) frames.push({ element, kind: "ignored" });
    if (pointed && isInPart(pointed)) frames.push({ element: pointed, kind: "ignorable" });
    else if (pointed && !(part && !isSingle && isShownIn(part, pointed))) {
      frames.push({ element: pointed, kind: "pointed" });
    }
    overlay.draw(frames);
  }

  /** The innermost, also in web components. @param {MouseEvent} event */
  function elementAt({ clientX, clientY }) {
    let found = document.elementsFromPoint(clientX, clientY).find((each) => each !== overlay.host);
    for (let root = found?.shadowRoot; root; ) {
      const inner = root.elementsFromPoint(clientX, clientY).find((each) => root?.contains(each));
      found = inner ?? found;
      root = inner?.shadowRoot;
    }
    return !found || found === document.documentElement ? document.body : found;
  }

  /** @type {Element | undefined} */
  let hovered;
  overlay.glass.onmousemove = (event) => {
    const element = elementAt(event);
    // What the keys have widened stays so, until the mouse is over something else.
    if (element === hovered) return;
    hovered = pointed = element;
    if (!choice.part) trail = [];
    draw();
  };
  overlay.glass.onclick = (event) => {
    // The second half of a double click would ignore what the first chose.
    if (event.detail > 1 || !event.isTrusted) return;
    if (!pointed?.isConnected) pointed = elementAt(event);
    if (choice.part) trail = [];
    pick();
  };
  overlay.glass.onwheel = (event) => {
    // The glass keeps the wheel from the page's own scrolling boxes.
    for (let at = elementAt(event); at !== document.body; at = shownParent(at) ?? document.body) {
      const before = at.scrollTop;
      if (/auto|scroll/.test(getComputedStyle(at).overflowY)) {
        at.scrollBy({ top: event.deltaY, behavior: "instant" });
      }
      if (at.scrollTop !== before) return event.preventDefault();
    }
  };

  /** @type {Record<string, () => void>} */
  const KEYS = {
    ArrowUp: () => resize(widen),
    ArrowDown: () => resize(narrow),
    ArrowLeft: () => walk(-1),
    ArrowRight: () => walk(1),
    " ": pick,
    Enter: () => (choice.part && !(isSingle && pointed) ? accept() : pick()),
    Escape: close,
  };
  addEventListener(
    "keydown",
    (event) => {
      const isForButton = overlay.shadow.activeElement?.localName === "button";
      const work = isForButton && [" ", "Enter"].includes(event.key) ? undefined : KEYS[event.key];
      if (!work || !event.isTrusted || event.altKey || event.metaKey || event.ctrlKey) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      work();
    },
    { capture: true, signal: closing.signal },
  );
  addEventListener("scroll", draw, { capture: true, signal: closing.signal });
  // The page may move its elements at any time.
  const redrawing = setInterval(draw, 250);
  draw();
}
