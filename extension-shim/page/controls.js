// Naming a page's controls for a model, each with a reference by which it can act on one.

const FIELDS = "input, textarea, select";
const ROLES = /^(button|link|checkbox|radio|switch|tab|option|combobox|menuitem.*)$/;
const SECRET_PURPOSE = /\b(cc-|(current|new)-password|one-time-code)/;
const SECRET_NAME = new RegExp(
  [
    "pass(word|wd|code|phrase|wort)|\\b(pass|pwd?|pin|secret|otp|cv[vc]2?|csc)\\b|security.?code",
    "card.?(num|no\\b|holder|code|exp)|(credit|debit).?card|\\bcc.?(num|no\\b|exp)|kartennummer",
    "mot de passe|contraseña|num[ée]ro de (carte|tarjeta)|пароль|номер карты",
    "パスワード|暗証番号|カード番号|セキュリティコード|密[码碼]|卡[号號]|安全[码碼]|비밀번호",
  ].join("|"),
  "i",
);

/** @type {Map<string, Element>} */
const controlsByReference = new Map();
/** @type {WeakMap<Element, string>} */
const references = new WeakMap();
// A button may since have turned one into a plain field.
const secrets = new WeakSet();
// No two references of a run are the same, so the host carries this from page to page.
let nextReference = 1;

/** @param {number} first */
function numberControlsFrom(first) {
  nextReference = Math.max(nextReference, first);
}

/** @param {string} reference */
function requireControl(reference) {
  const element = controlsByReference.get(reference);
  if (element?.isConnected) return element;
  throw new PageError("notFound", `${reference} is not on the page; read it again`);
}

/**
 * What stands for an element in the copy of the page that a model reads.
 * @param {Element} element @param {Element} copy
 */
function markControl(element, copy) {
  const kind = kindOf(element);
  if (!kind) return [copy];
  if (getComputedStyle(element).visibility !== "visible") return [];
  const reference = references.get(element) ?? `e${nextReference++}`;
  references.set(element, reference);
  controlsByReference.set(reference, element);
  const state = element.matches(":disabled") ? "disabled" : stateOf(element);
  // One that holds more than a label, such as a row or an editor, keeps its contents.
  const text = copy.textContent ?? "";
  const isRich = !element.matches(FIELDS) && (kind === "editor" || /\{e\d|.{200}/s.test(text));
  const name = isRich && kind !== "editor" ? kind : nameOf(element);
  const mark = ` {${[reference, name, state].filter(Boolean).join(" ")}} `;
  return isRich ? [mark, copy] : [mark];
}

/** @param {Element} element */
function nameOf(element) {
  return `${kindOf(element) ?? "element"} “${labelOf(element)}”`;
}

/** @param {unknown} text */
const brief = (text) => `${text ?? ""}`.replace(/\s+/g, " ").trim().slice(0, 200).toWellFormed();

/** @param {any} element @returns {string | undefined} */
function kindOf(element) {
  const name = element.localName;
  if (name === "input") return /submit|reset|image/.test(element.type) ? "button" : element.type;
  if (/^(button|select|textarea|summary)$/.test(name)) return name;
  if (name === "a" && element.hasAttribute("href")) return "link";
  if (element.isContentEditable) {
    return element.parentElement?.isContentEditable ? undefined : "editor";
  }
  if (ROLES.test(element.role)) return element.role;
  const points = (/** @type {Element | null} */ one) =>
    one && getComputedStyle(one).cursor === "pointer";
  const looksClickable = points(element) && !points(element.parentElement);
  return looksClickable || element.hasAttribute("onclick") ? "clickable" : undefined;
}

// biome-ignore lint/performance/useDomNodeTextContent: hidden text is no part of a label.
const shownText = (/** @type {HTMLElement | undefined} */ element) => element?.innerText;

/** @param {any} element */
function labelOf(element) {
  const isField = element.matches(FIELDS) || element.isContentEditable;
  const namer = element.getRootNode().getElementById?.(element.getAttribute("aria-labelledby"));
  const candidates = [
    isField ? kindOf(element) === "button" && element.value : shownText(element),
    ...[element.ariaLabel, shownText(namer), shownText(element.labels?.[0])],
    ...[element.placeholder, element.title, element.alt, element.querySelector("img")?.alt],
    element.name,
  ];
  return candidates.map((each) => brief(each || "")).find(Boolean) ?? "";
}

/** @param {any} element */
function isSecret(element) {
  if (/^(checkbox|radio|button)$/.test(kindOf(element) ?? "")) return false;
  const names = [element.name, element.id, element.placeholder, labelOf(element)].join(" ");
  const isMasked = /disc|circle|square/.test(
    getComputedStyle(element).getPropertyValue("-webkit-text-security"),
  );
  const isSaid = SECRET_PURPOSE.test(element.getAttribute("autocomplete")?.toLowerCase());
  const isNamed = SECRET_NAME.test(names.replace(/_|(?<=[a-z])(?=[A-Z])/g, " "));
  if (element.type === "password" || isMasked || isSaid || isNamed) secrets.add(element);
  return secrets.has(element);
}

/** @param {any} element */
function stateOf(element) {
  if (element.localName === "a") return element.href && `to ${brief(element.href)}`;
  if (/checkbox|radio|switch/.test(kindOf(element) ?? "")) {
    return (element.checked ?? element.ariaChecked === "true") ? "checked" : "not checked";
  }
  if (!element.matches(FIELDS) || kindOf(element) === "button") return "";
  if (isSecret(element)) return "for the user alone";
  if (element.localName !== "select") return `holds “${brief(element.value)}”`;
  const labels = [...element.options].slice(0, 100).map((option) => brief(option.label));
  return `holds “${brief(element.selectedOptions[0]?.label)}” of ${labels.join(" / ")}`;
}
