// Clicking, and the way in for each action of a script, a model or a step.

const BUBBLING = { bubbles: true, cancelable: true, composed: true };
const DISABLED = ":disabled:not(fieldset), [aria-disabled=true]";

/** @param {Host.ActInTab} wanted */
function actOn({ action, selector, reference, spot }) {
  const name = selector ?? reference;
  if (!name) return takeStep(action, spot);
  const element = reference ? requireControl(reference) : requireElement(name);
  try {
    if (element.closest(DISABLED)) throw new PageError("conflict", "is disabled");
    const isTyping =
      action.kind === "fill" || (action.key && !/^(Enter|Tab)$/.test(action.key.key));
    if (reference && isTyping && isSecret(element)) {
      throw new PageError("forbidden", "is a password or card field, which only the user may fill");
    }
    const control = reference ? nameOf(element) : undefined;
    if (action.key) {
      moveCursor(element);
      return { ...press(element, action.key), control };
    }
    // A model is to read the file, which the browser would only save.
    const fileUrl = reference && element.matches("a[download]") && Reflect.get(element, "href");
    if (/^http/.test(fileUrl)) return { control, fileUrl, followedLink: true };
    if (action.kind === "click") return { ...click(element), control };
    fill(element, action.value ?? "");
    return { control };
  } catch (error) {
    if (error instanceof PageError) error.message = `${name} ${error.message}`;
    throw error;
  }
}

/** What a mouse event has, at the middle of the element. @param {Element} element */
function pointAt(element) {
  const { x, y, width, height } = bringIntoView(element);
  const view = element.ownerDocument.defaultView ?? window;
  const place = { ...BUBBLING, view, clientX: x + width / 2, clientY: y + height / 2 };
  return { view, place, pointer: { ...place, pointerType: "mouse", isPrimary: true } };
}

/**
 * @param {Element} element @param {number} [detail] Which click of a series it is.
 * @param {() => void} [onPress] For what the browser does unless the page prevents it.
 */
function click(element, detail = 1, onPress = undefined) {
  const { view, place, pointer } = pointAt(element);
  /** @type {string | undefined} */
  let opens;
  let followedLink = false;
  // The browser would block a new tab, or bring it to the front.
  /** @param {Event} event */
  function keepInTab(event) {
    const link = /** @type {HTMLAnchorElement | null} */ (element.closest("a[href]"));
    if (event.defaultPrevented || !link) return;
    if (!/^http/.test(link.href)) return;
    followedLink = isPlain(link, element);
    if (!asksForTab(link.target)) return;
    event.preventDefault();
    opens = link.href;
  }
  const form = element.closest("button, input")?.closest("form");
  const formTarget = form?.getAttribute("target") ?? "";
  if (form && asksForTab(formTarget)) {
    form.setAttribute("target", "_self");
    setTimeout(() => form.setAttribute("target", formTarget));
  }
  element.dispatchEvent(new PointerEvent("pointerdown", { ...pointer, buttons: 1 }));
  const pressing = new MouseEvent("mousedown", { ...place, buttons: 1, detail });
  if (element.dispatchEvent(pressing)) onPress?.();
  element.dispatchEvent(new PointerEvent("pointerup", pointer));
  element.dispatchEvent(new MouseEvent("mouseup", { ...place, detail }));
  view.addEventListener("click", keepInTab);
  try {
    const send = () => element.dispatchEvent(new MouseEvent("click", { ...place, detail }));
    const button = /** @type {HTMLButtonElement | null} */ (element.closest("button, input"));
    // A page may also check its fields by itself, at any click.
    if (button?.form && /^(submit|image)$/.test(button.type)) withValidForm(view, send);
    else send();
  } finally {
    view.removeEventListener("click", keepInTab);
  }
  return { opens, followedLink };
}

/**
 * A form with a wrong field is not sent, and the browser says so only on the screen.
 * @param {Window} view @param {() => unknown} send
 */
function withValidForm(view, send) {
  /** @type {HTMLInputElement | undefined} */
  let invalid;
  /** @param {Event} event */
  const noteInvalid = (event) => {
    invalid ??= /** @type {HTMLInputElement} */ (event.target);
  };
  let isSent = false;
  const hearing = new AbortController();
  const options = { capture: true, signal: hearing.signal };
  view.addEventListener("invalid", noteInvalid, options);
  view.addEventListener("submit", () => (isSent = true), options);
  send();
  hearing.abort();
  if (!invalid || isSent) return;
  const field = invalid.name || invalid.id || invalid.type;
  throw new PageError("conflict", `did not send its form. ${field}: ${invalid.validationMessage}`);
}

/**
 * Whether a click on the element only opens another page.
 * @param {HTMLAnchorElement} link @param {Element} element
 */
function isPlain(link, element) {
  const isThisPage = link.href.split("#")[0] === link.ownerDocument.URL.split("#")[0];
  return link === element && !isThisPage && !link.matches("[onclick], [role=button]");
}

/** @param {string} target */
function asksForTab(target) {
  const name = target || document.querySelector("base")?.target || "_self";
  const isFrame = document.querySelector(`[name="${CSS.escape(name)}"]:is(iframe, frame)`);
  return !isFrame && !["_self", "_top", "_parent"].includes(name.toLowerCase());
}
