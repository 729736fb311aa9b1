// Putting a value into a field, a list, a box or an editor.

/** @param {HTMLInputElement} box @param {string} text */
function tick(box, text) {
  if (!["true", "false"].includes(text)) {
    throw new PageError("invalidParams", 'takes "true" or "false"');
  }
  const wanted = text === "true";
  if (box.checked !== wanted) box.click();
  if (box.checked !== wanted) throw new PageError("conflict", `did not become ${text}`);
}

/** A list that takes several has one on each line. @param {HTMLSelectElement} list @param {string} text */
function chooseOption(list, text) {
  const options = [...list.options].filter((option) => !option.matches(":disabled"));
  const chosen = (list.multiple ? text.split("\n").filter(Boolean) : [text]).map((wanted) => {
    const [first, ...others] = options.filter((option) => option.label.trim() === wanted.trim());
    const isClear = others.every((option) => option.value === first.value);
    const found = options.find((option) => option.value === wanted) ?? (isClear && first);
    if (found) return found;
    const how = first ? "several options" : "no option";
    throw new PageError("notFound", `has ${how} “${wanted.slice(0, 80)}”`);
  });
  list.selectedIndex = -1;
  for (const option of chosen) option.selected = true;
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
  const isVisit = field !== cursorAt;
  // As a phone's keyboard does, which names no key.
  const key = { ...BUBBLING, key: "Unidentified", keyCode: 229 };
  if (isVisit) tellOfCursor(field, "focus", "focusin");
  else field.dispatchEvent(new KeyboardEvent("keydown", key));
  field.dispatchEvent(new InputEvent("input", { ...BUBBLING, inputType: "insertText" }));
  if (!isVisit) field.dispatchEvent(new KeyboardEvent("keyup", key));
  field.dispatchEvent(new Event("change", BUBBLING));
  if (isVisit) tellOfCursor(field, "blur", "focusout");
}

/** @param {HTMLElement} editor @param {string} text */
function writeInEditor(editor, text) {
  const page = editor.ownerDocument;
  const focused = document.activeElement;
  editor.focus({ preventScroll: true });
  page.getSelection()?.selectAllChildren(editor);
  page.dispatchEvent(new Event("selectionchange"));
  // Rich editors keep their own model, and hear of a change only as a paste or an editing command.
  const isPasted = text && pasteInto(editor, text);
  if (!isPasted && !page.execCommand(text ? "insertText" : "delete", false, text)) {
    editor.textContent = text;
    announce(editor);
  }
  if (editor !== cursorAt && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
}

/** Whether the page took it. @param {Element} editor @param {string} text */
function pasteInto(editor, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  // Firefox takes the last two, and Chromium the first.
  const contents = { clipboardData, dataType: "text/plain", data: text };
  return !editor.dispatchEvent(new ClipboardEvent("paste", { ...BUBBLING, ...contents }));
}

/** By name, since each frame has its own classes. @param {any} element @param {string} text */
function fill(element, text) {
  // A styled box is often hidden, and only its label is seen.
  if (!element.matches(FIELDS)) element = element.closest("label")?.control ?? element;
  if (element.localName === "select") return chooseOption(element, text);
  if (element.localName === "textarea") return typeInto(element, text);
  if (element.localName === "input") {
    if (["checkbox", "radio"].includes(element.type)) return tick(element, text);
    if (!/^(file|button|submit|reset|image)$/.test(element.type)) return typeInto(element, text);
  }
  if (element.isContentEditable) return writeInEditor(element, text);
  throw new PageError("invalidParams", "is not a field that takes text");
}
