// Pointing at the part of a page to watch, and at parts of it to ignore.

/** @param {string} css */
function catcronPicker(css) {
  if (document.querySelector("catcron-picker")) return;
  const finish = (/** @type {object} */ picked) => chrome.runtime.sendMessage({ picked });
  // A feed or a text file has no parts to point at.
  if (!document.contentType.includes("html")) return void finish({});

  const { selectorFor, selectorToIgnore } = catcronSelectors();
  const closing = new AbortController();
  /** Under the mouse, or where the keys have led. @type {Element | undefined} */
  let pointed;
  /** @type {{element: Element, selector: string} | undefined} */
  let part;
  /** @type {{element: Element, selector: string}[]} */
  let ignored = [];
  /** The way back down, after widening. @type {Element[]} */
  let trail = [];

  const overlay = catcronOverlay(css, {
    widen: () => resize(widen),
    narrow: () => resize(narrow),
    whole: () => choose(document.body),
    cancel: close,
    next,
  });

  /** @param {Element} element */
  function hasText(element) {
    const { width, height } = element.getBoundingClientRect();
    return width * height > 0 && Boolean(element.textContent.trim());
  }

  /** Wrappers that add no text are passed over. @param {Element} element */
  function widen(element) {
    let wider = element;
    const text = element.textContent.trim();
    while (wider !== document.body && wider.parentElement && wider.textContent.trim() === text) {
      wider = wider.parentElement;
    }
    if (wider !== element) trail.push(element);
    return wider;
  }

  /** @param {Element} element @returns {Element} */
  function narrow(element) {
    return trail.pop() ?? [...element.children].find(hasText) ?? element;
  }

  /** Acts on what was picked last. @param {(element: Element) => Element} step */
  function resize(step) {
    const last = ignored.at(-1);
    if (!part) pointed = step(pointed ?? document.body);
    else if (!last) choose(step(part.element));
    else {
      const element = step(last.element);
      if (!isInPart(element)) trail.pop();
      else ignored[ignored.length - 1] = toIgnore(element, part.element);
    }
    draw();
  }

  /** To the next or the previous element that has text of its own. @param {1 | -1} direction */
  function walk(direction) {
    const hasOwnText = (/** @type {Element} */ element) =>
      [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    const all = [...(part?.element ?? document.body).querySelectorAll("*")];
    const order = direction > 0 ? all : all.reverse();
    const ahead = order.slice(pointed ? order.indexOf(pointed) + 1 : 0);
    pointed = ahead.find((each) => hasOwnText(each) && hasText(each)) ?? pointed;
    pointed?.scrollIntoView({ block: "center" });
    trail = [];
    draw();
  }

  /** @param {Element} element */
  function isInPart(element) {
    // To ignore all of the part's text would leave nothing to watch.
    const isLess = element.textContent.trim() !== part?.element.textContent.trim();
    return isLess && Boolean(part?.element.contains(element));
  }

  /** @param {Element} element @param {Element} within */
  function toIgnore(element, within) {
    return { element, selector: selectorToIgnore(element, within) };
  }

  /** @param {Element} element */
  function choose(element) {
    part = { element, selector: element === document.body ? "" : selectorFor(element) };
    [pointed, ignored] = [undefined, []];
    overlay.avoid(element);
    draw();
  }

  function pick() {
    const element = pointed;
    if (!element || (part?.element.contains(element) && !isInPart(element))) return;
    if (!part || !isInPart(element)) return choose(element);
    const others = ignored.filter(({ selector }) => !element.closest(selector));
    const isNew = others.length === ignored.length;
    ignored = isNew ? [...ignored, toIgnore(element, part.element)] : others;
    [pointed, trail] = [undefined, []];
    draw();
  }

  function next() {
    finish({ selector: part?.selector, ignore: ignored.map(({ selector }) => selector) });
    close();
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
    // A page that draws itself again puts new elements in the place of those picked.
    if (part && !part.element.isConnected) {
      part.element = document.querySelector(part.selector || "body") ?? part.element;
    }
    if (part) frames.push({ element: part.element, kind: "watched", label: part.selector });
    for (const { selector } of ignored) {
      for (const element of part?.element.querySelectorAll(selector) ?? []) {
        frames.push({ element, kind: "ignored" });
      }
    }
    if (pointed && isInPart(pointed)) frames.push({ element: pointed, kind: "ignorable" });
    else if (pointed && !part?.element.contains(pointed)) {
      frames.push({ element: pointed, kind: "pointed" });
    }
    overlay.draw(frames, Boolean(part));
  }

  /** @param {MouseEvent} event */
  function elementAt({ clientX, clientY }) {
    const stack = document.elementsFromPoint(clientX, clientY);
    const found = stack.find((each) => each !== overlay.host);
    return !found || found === document.documentElement ? document.body : found;
  }

  /** @type {Element | undefined} */
  let hovered;
  overlay.glass.onmousemove = (event) => {
    const element = elementAt(event);
    // What the keys have widened stays so, until the mouse is over something else.
    if (element === hovered) return;
    hovered = pointed = element;
    if (!part) trail = [];
    draw();
  };
  overlay.glass.onclick = (event) => {
    // The second half of a double click would ignore what the first chose.
    if (event.detail > 1) return;
    if (!pointed?.isConnected) pointed = elementAt(event);
    if (part) trail = [];
    pick();
  };
  overlay.glass.onwheel = (event) => {
    // The glass keeps the wheel from the page's own scrolling boxes.
    for (let at = elementAt(event); at !== document.body; at = at.parentElement ?? document.body) {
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
    Enter: () => (part ? next() : pick()),
    Escape: close,
  };
  addEventListener(
    "keydown",
    (event) => {
      const isForButton = overlay.shadow.activeElement?.localName === "button";
      const work = isForButton && [" ", "Enter"].includes(event.key) ? undefined : KEYS[event.key];
      if (!work || event.altKey || event.metaKey || event.ctrlKey) return;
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
