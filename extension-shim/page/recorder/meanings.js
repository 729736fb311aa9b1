// What an element or a key is to the recorder.

/** What a press on the element is meant for. @param {Element} element */
function controlAround(element) {
  const editor = editorAround(element);
  /** @type {Element | null} */
  let at = editor ?? element;
  for (let depth = 0; at && depth < 6; depth++, at = shownParent(at)) {
    const kind = at.localName === "label" ? "label" : kindOf(at);
    // What only looks clickable, as a row does, may hold an icon that does something else.
    if (kind && kind !== "clickable") return at;
  }
  return element.closest("svg") ?? element;
}

/** @param {any} element @returns {any} */
function editorAround(element) {
  if (!element.isContentEditable) return;
  return element.parentElement?.isContentEditable ? editorAround(element.parentElement) : element;
}

/** @param {any} field @returns {string | boolean} */
function valueOfField(field) {
  if (field.isContentEditable) return linesOf(field).trim();
  if (/^(checkbox|radio)$/.test(field.type)) return field.checked;
  if (field.localName !== "select") return field.value;
  // Its words outlast its value, but only serve if no other option has them as either.
  const named = (/** @type {HTMLOptionElement} */ option) => {
    const words = option.label.trim();
    const others = [...field.options].filter((each) => each !== option);
    const isTaken = others.some((each) => [each.value, each.label.trim()].includes(words));
    return isTaken || !words ? option.value : words;
  };
  return [...field.selectedOptions].map(named).join("\n");
}

/** One for each paragraph, however far apart its styles set them. @param {any} box @returns {string} */
function linesOf(box) {
  const isBlock = (/** @type {any} */ node) => /^(P|DIV|H\d|[OU]L|LI)$/.test(node.nodeName);
  const parts = [...box.childNodes];
  if (parts.length && parts.every(isBlock)) return parts.map(linesOf).join("\n");
  return (shownText(box) ?? "").replace(/\n$/, "");
}

/** Not a key whose whole effect shows in a field's value. @param {any} element @param {KeyboardEvent} event */
function isWorthRecording(element, { key, ctrlKey, metaKey }) {
  if (key === "Tab") return true;
  if (element.localName === "select") return false;
  if (key === "Enter" || key === "Escape") return true;
  if (element.matches("input:is(:not([type]), [type=text], [type=search])")) {
    return key === "ArrowDown" || key === "ArrowUp";
  }
  if (element.matches(FIELDS) || element.isContentEditable) return false;
  // A closed shadow tree hides its fields, and a key in one may be part of a password.
  const isPage = element === element.ownerDocument.body;
  if (key.length === 1 && key !== " ") return isPage && !ctrlKey && !metaKey;
  return !isPage && Boolean(element.role) && (key === " " || key in KEY_CODES);
}
