// Pressing a key. The browser does nothing for one that it did not see pressed, so this does it.

/** @type {Record<string, number>} */
const KEY_CODES = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Delete: 46,
};
const CLICKED_BY_KEY =
  "button, summary, input:is([type=submit], [type=button], [type=reset], [type=image])";

/** @param {Element} element @param {Host.KeyPress} pressed */
function press(element, pressed) {
  const { key } = pressed;
  const isLetter = key.length === 1;
  const keyCode = isLetter
    ? key.toUpperCase().charCodeAt(0)
    : (KEY_CODES[key] ?? 111 + Number(key.slice(1)));
  const code = key === " " ? "Space" : isLetter ? `Key${key.toUpperCase()}` : key;
  /** @param {string} type @param {object} [more] */
  const tell = (type, more) =>
    element.dispatchEvent(
      new KeyboardEvent(type, { ...BUBBLING, ...pressed, code, keyCode, which: keyCode, ...more }),
    );
  const isPlain = !(pressed.ctrlKey || pressed.metaKey || pressed.altKey);
  const charCode = isLetter ? key.charCodeAt(0) : keyCode;
  const isSilent = !isPlain || !(isLetter || key === "Enter");
  const isLeft =
    tell("keydown") &&
    (isSilent || tell("keypress", { charCode, keyCode: charCode, which: charCode }));
  const made = isLeft && isPlain ? usualEffect(element, pressed) : undefined;
  tell("keyup");
  return made ?? {};
}

/** @param {any} element @param {Host.KeyPress} pressed @returns {object | undefined} */
function usualEffect(element, { key, shiftKey }) {
  const page = element.ownerDocument;
  const alsoClicked = { Enter: "a[href]", " ": "[type=checkbox], [type=radio]" }[key];
  if (alsoClicked && element.matches(`${CLICKED_BY_KEY}, ${alsoClicked}`)) return click(element);
  if (key === "Enter" && element.localName === "input") sendForm(element.form);
  else if (key === "Escape") [...page.querySelectorAll("dialog:modal")].at(-1)?.requestClose();
  else if (key === "Tab") moveCursor(nextStop(element, shiftKey));
  else if (key.length === 1) page.execCommand("insertText", false, key);
  else {
    const command = { Enter: "insertLineBreak", Backspace: "delete", Delete: "forwardDelete" }[key];
    if (command) page.execCommand(command);
  }
}

/** @param {HTMLFormElement | null} form */
function sendForm(form) {
  if (!form) return;
  const controls = /** @type {HTMLInputElement[]} */ ([...form.elements]);
  const button = controls.find(({ type }) => type === "submit");
  const typed = controls.filter((each) => each.matches("input:read-write"));
  const view = form.ownerDocument.defaultView ?? window;
  if (asksForTab(form.getAttribute("target") ?? "")) form.setAttribute("target", "_self");
  if (button) withValidForm(view, () => button.click());
  else if (typed.length <= 1) withValidForm(view, () => form.requestSubmit());
}

/** @param {Element} element @param {boolean} [isBackwards] */
function nextStop(element, isBackwards) {
  const stops = takeSnapshot(document.body, []).elements.filter(
    (/** @type {any} */ each) =>
      each === element ||
      (each.matches(FOCUSABLE) && each.tabIndex >= 0 && !each.disabled && each.checkVisibility()),
  );
  return stops[stops.indexOf(element) + (isBackwards ? -1 : 1)];
}
