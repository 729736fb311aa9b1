// A step's action. It brings the mouse and the cursor along, as a user would.

const HOVERED = "catcron-hover";
const FOCUSABLE =
  "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]";

/** @type {Element | undefined} */
let cursorAt;
/** What the mouse is over, from the inside out. @type {Element[]} */
let mouseOver = [];

/** @param {Host.Action} action @param {Host.Spot | null | undefined} spot */
function takeStep(action, spot) {
  const element = spot ? elementAtSpot(spot) : focusedElement();
  try {
    if (element.closest(DISABLED) && action.kind !== "hover") {
      throw new PageError("notDelivered", "is disabled");
    }
    if (action.kind === "fill") return fillAsStep(element, action);
    if (action.key) {
      if (spot) moveCursor(element);
      return press(element, action.key);
    }
    if (action.kind === "download" && element.matches("input:read-write")) {
      moveCursor(element);
      return press(element, { key: "Enter" });
    }
    moveMouse(element);
    if (action.kind === "hover") return holdHover() ?? {};
    const made = click(element, 1, () => moveCursor(element.closest(FOCUSABLE) ?? undefined));
    if (action.kind !== "doubleClick") return made;
    click(element, 2);
    element.dispatchEvent(new MouseEvent("dblclick", { ...pointAt(element).place, detail: 2 }));
    return {};
  } catch (error) {
    if (error instanceof PageError) error.message = `it ${error.message}`;
    throw error;
  }
}

/** Pages reuse a row's elements for another record, so its text must be as read. @param {Host.Spot} spot */
function elementAtSpot({ element, row }) {
  const { elements = [], copies = [] } = lastRead ?? {};
  const isSame =
    elements[element]?.isConnected &&
    takeSnapshot(elements[row], []).root.textContent === copies[row].textContent;
  if (!isSame) throw new PageError("notDelivered", "the page does not hold still around it");
  return elements[element];
}

function focusedElement() {
  /** @type {any} */
  let element = document.activeElement ?? document.body;
  for (let inner = element; inner; ) {
    element = inner;
    inner = (element.shadowRoot ?? element.contentDocument)?.activeElement;
  }
  return /** @type {Element} */ (element);
}

/** @param {any} element @param {Host.Action} action */
function fillAsStep(element, { value, secretHost }) {
  if (secretHost) {
    const host = URL.parse(element.ownerDocument.defaultView.origin)?.hostname;
    if (host?.replace(/^\[|\]$/g, "") !== secretHost) {
      throw new PageError("forbidden", `is on ${host}, and the secret is only for ${secretHost}`);
    }
    if (element.localName !== "input") throw new PageError("forbidden", "is no field for a secret");
    secrets.add(element);
    element.style.setProperty("-webkit-text-security", "disc", "important");
  }
  bringIntoView(element);
  moveCursor(element);
  try {
    fill(element, value ?? "");
  } catch (error) {
    // A list's options may still be on their way.
    if (error instanceof PageError && error.code === "notFound") error.code = "notDelivered";
    throw error;
  }
  return {};
}

/** An editor may drop what it is given, and says so only by not showing it. @param {string} text */
function checkEditor(text) {
  const bare = (/** @type {string} */ each) => each.replace(/[\s\u200b\ufeff]/g, "");
  const editor = /** @type {HTMLElement | undefined} */ (cursorAt);
  if (editor?.isContentEditable && bare(editor.textContent) !== bare(text)) {
    throw new PageError("conflict", "the editor did not take the text");
  }
  return {};
}

/** @param {Element} element @param {string} plain @param {string} bubbling */
function tellOfCursor(element, plain, bubbling) {
  element.dispatchEvent(new FocusEvent(plain));
  element.dispatchEvent(new FocusEvent(bubbling, BUBBLING));
}

/** In a hidden tab the cursor moves, but the page is not told. @param {any} element */
function moveCursor(element) {
  /** @type {any} */
  const left = focusedElement();
  if (element && element === cursorAt && left === element) return;
  cursorAt = element;
  let isTold = false;
  const hearing = new AbortController();
  const options = { capture: true, signal: hearing.signal };
  left.addEventListener("blur", () => (isTold = true), options);
  element?.addEventListener("focus", () => (isTold = true), options);
  if (element) element.focus?.({ preventScroll: true });
  else left.blur?.();
  hearing.abort();
  if (isTold) return;
  if (left !== element && left.matches(FOCUSABLE)) tellOfCursor(left, "blur", "focusout");
  if (element) tellOfCursor(element, "focus", "focusin");
}

/** @param {Element} element */
function moveMouse(element) {
  /** @type {Element[]} */
  const over = [];
  for (let /** @type {Element | null} */ at = element; at; at = shownParent(at)) over.push(at);
  const [from] = mouseOver;
  const { pointer } = pointAt(element);
  /** @param {Element} at @param {string} name @param {object} more */
  const tell = (at, name, more) => {
    at.dispatchEvent(new PointerEvent(`pointer${name}`, { ...pointer, ...more }));
    at.dispatchEvent(new MouseEvent(`mouse${name}`, { ...pointer, ...more }));
  };
  // What the mouse leaves is not told, since a menu that stands apart would close on the way to it.
  if (from !== element) tell(element, "over", { relatedTarget: null });
  for (const each of over.toReversed()) {
    if (!mouseOver.includes(each)) tell(each, "enter", { bubbles: false, composed: false });
  }
  tell(element, "move", {});
  for (const each of mouseOver) if (!over.includes(each)) each.removeAttribute(HOVERED);
  mouseOver = over;
}

/** No event sets `:hover`, so the page's rules are made to heed an attribute too. */
function holdHover() {
  for (const each of mouseOver) each.setAttribute(HOVERED, "");
  for (const root of new Set(mouseOver.map((each) => each.getRootNode()))) {
    for (const rule of hoverRules(root)) {
      if (rule.selectorText.includes(HOVERED)) continue;
      rule.selectorText = rule.selectorText.replace(/(?<!\\):hover/g, `:is(:hover, [${HOVERED}])`);
    }
  }
}

/** @param {any} root A document or a shadow tree. @returns {CSSStyleRule[]} */
function hoverRules(root) {
  const found = [];
  const holders = [...root.styleSheets];
  for (const holder of holders) {
    if (holder.selectorText?.includes(":hover")) found.push(holder);
    try {
      holders.push(...((holder.styleSheet ?? holder).cssRules ?? []));
    } catch {
      // A sheet of another origin cannot be read.
    }
  }
  return found;
}
