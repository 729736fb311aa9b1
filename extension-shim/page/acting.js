// Clicking and filling.

const BUBBLING = { bubbles: true, cancelable: true, composed: true };

/** Click the element, or with a value fill it. @param {Host.ActInTab} wanted */
function actOn({ selector, value, isReference }) {
  const element = isReference ? requireControl(selector) : requireElement(selector);
  try {
    if (element.closest(":disabled:not(fieldset), [aria-disabled=true]")) {
      throw new PageError("conflict", "is disabled");
    }
    if (isReference && value !== null && isSecret(element)) {
      throw new PageError("forbidden", "is a password or card field, which only the user may fill");
    }
    const control = isReference ? nameOf(element) : undefined;
    if (value === null) return { ...click(element), control };
    fill(element, value);
    return { control };
  } catch (error) {
    if (error instanceof PageError) error.message = `${selector} ${error.message}`;
    throw error;
  }
}

/** @param {Element} element */
function click(element) {
  const { x, y, width, height } = bringIntoView(element);
  const view = element.ownerDocument.defaultView ?? window;
  const place = { ...BUBBLING, view, clientX: x + width / 2, clientY: y + height / 2 };
  const pointer = { ...place, pointerType: "mouse", isPrimary: true };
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
  element.dispatchEvent(new MouseEvent("mousedown", { ...place, buttons: 1 }));
  element.dispatchEvent(new PointerEvent("pointerup", pointer));
  element.dispatchEvent(new MouseEvent("mouseup", place));
  // A form with a wrong field is not sent, and the browser says so only on the screen.
  /** @type {HTMLInputElement | undefined} */
  let invalid;
  /** @param {Event} event */
  const noteInvalid = (event) => {
    invalid ??= /** @type {HTMLInputElement} */ (event.target);
  };
  view.addEventListener("click", keepInTab);
  view.addEventListener("invalid", noteInvalid, true);
  element.dispatchEvent(new MouseEvent("click", { ...place, detail: 1 }));
  view.removeEventListener("click", keepInTab);
  view.removeEventListener("invalid", noteInvalid, true);
  if (!invalid) return { opens, followedLink };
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

/** @param {HTMLInputElement} box @param {string} text */
function tick(box, text) {
  if (!["true", "false"].includes(text)) {
    throw new PageError("invalidParams", 'takes "true" or "false"');
  }
  const wanted = text === "true";
  if (box.checked !== wanted) box.click();
  if (box.checked !== wanted) throw new PageError("conflict", `did not become ${text}`);
}

/** @param {HTMLSelectElement} list @param {string} text */
function chooseOption(list, text) {
  const options = [...list.options].filter((option) => !option.matches(":disabled"));
  const chosen =
    options.find((option) => option.value === text) ??
    options.find((option) => option.label.trim() === text.trim());
  if (!chosen) throw new PageError("notFound", `has no option “${text.slice(0, 80)}”`);
  list.selectedIndex = chosen.index;
  announce(list);
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field @param {string} text */
function typeInto(field, text) {
  if (field.readOnly) throw new PageError("conflict", "is read-only");
  const before = field.value;
  // This world does not see the setter by which React tells its own writes from the user's.
  field.value = text;
  if (!holds(field, text)) {
    field.value = before;
    throw new PageError("invalidParams", `is a ${field.type} field, and does not take that value`);
  }
  announce(field);
}

/**
 * A browser drops a value that does not fit, or for a slider or a colour puts another in its place.
 * @param {HTMLInputElement | HTMLTextAreaElement} field @param {string} text
 */
function holds({ type, value }, text) {
  if (type === "range") return Number(value) === Number.parseFloat(text);
  if (type === "color") return value === text.toLowerCase();
  return Boolean(value) || !text.trim();
}

/** Fire the events of an edit, without moving the user's cursor. @param {Element} field */
function announce(field) {
  field.dispatchEvent(new FocusEvent("focus"));
  field.dispatchEvent(new FocusEvent("focusin", BUBBLING));
  field.dispatchEvent(new InputEvent("input", { ...BUBBLING, inputType: "insertText" }));
  field.dispatchEvent(new Event("change", BUBBLING));
  field.dispatchEvent(new FocusEvent("blur"));
  field.dispatchEvent(new FocusEvent("focusout", BUBBLING));
}

/** @param {HTMLElement} editor @param {string} text */
function writeInEditor(editor, text) {
  const page = editor.ownerDocument;
  const focused = document.activeElement;
  editor.focus({ preventScroll: true });
  page.getSelection()?.selectAllChildren(editor);
  // Rich editors keep their own model, and hear of a change only through an editing command.
  if (!page.execCommand(text ? "insertText" : "delete", false, text)) {
    editor.textContent = text;
    announce(editor);
  }
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
}

/** By name, since each frame has its own classes. @param {any} element @param {string} text */
function fill(element, text) {
  if (element.localName === "select") return chooseOption(element, text);
  if (element.localName === "textarea") return typeInto(element, text);
  if (element.localName === "input") {
    if (["checkbox", "radio"].includes(element.type)) return tick(element, text);
    if (!/^(file|button|submit|reset|image)$/.test(element.type)) return typeInto(element, text);
  }
  if (element.isContentEditable) return writeInEditor(element, text);
  throw new PageError("invalidParams", "is not a field that takes text");
}
