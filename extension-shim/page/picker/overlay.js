// What the picker draws over the page: frames around elements, and a bar of instructions.

/**
 * @typedef {{element: Element, kind: "pointed" | "watched" | "ignored" | "ignorable", label?: string}} Frame
 * @typedef {"widen" | "narrow" | "whole" | "cancel" | "next"} Command
 */

/** @param {string} css @param {Record<Command, () => void>} commands */
function catcronOverlay(css, commands) {
  const t = (/** @type {string} */ key) => chrome.i18n.getMessage(key);

  /** @param {string} tag @param {string} className @param {(Node | string)[]} children */
  function make(tag, className, ...children) {
    // With its namespace, since the page may be XML.
    const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
    element.className = className;
    element.append(...children);
    return element;
  }

  /** @param {Command} command @param {string} label */
  function button(command, label) {
    return Object.assign(make("button", command, label), { onclick: commands[command] });
  }

  const [heading, hint, keys] = [make("strong", ""), make("p", ""), make("small", "")];
  const words = Object.assign(make("div", "words", heading, hint, keys), { role: "status" });
  const ifChosen = [button("widen", t("pickWiden")), button("narrow", t("pickNarrow"))];
  const [whole, next] = [button("whole", t("pickWhole")), button("next", t("pickNext"))];
  const buttons = make("div", "buttons", ...ifChosen, whole, button("cancel", t("cancel")), next);
  const bar = make("div", "bar", words, buttons);
  Object.assign(bar, { role: "dialog", ariaLabel: t("watchThisPage"), tabIndex: -1 });
  const [frames, glass] = [make("div", ""), make("div", "glass")];
  // As a popover it lies over all that the page has, whatever its z-index.
  const layer = make("div", "layer", frames, glass, bar);
  Object.assign(layer, { popover: "manual", lang: t("languageTag") });
  const host = make("catcron-picker", "");
  host.style.setProperty("display", "contents", "important");
  const shadow = host.attachShadow({ mode: "open" });
  shadow.append(make("style", "", css), layer);
  // Outside a modal dialog, nothing can be clicked.
  (document.querySelector("dialog:modal") ?? document.documentElement).append(host);
  layer.showPopover();
  bar.focus();

  /** @param {Frame} frame */
  function boxFor({ element, kind, label }) {
    const { left, top, width, height } = element.getBoundingClientRect();
    const box = make("div", `frame ${kind}`, ...(label ? [make("span", "", label)] : []));
    box.classList.toggle("at-top", top < 26);
    for (const [name, value] of Object.entries({ left, top, width, height })) {
      box.style.setProperty(name, `${value}px`);
    }
    return box;
  }

  /** @param {Frame[]} shown @param {boolean} isChosen */
  function draw(shown, isChosen) {
    frames.replaceChildren(...shown.map(boxFor));
    if (bar.dataset.chosen === `${isChosen}`) return;
    bar.dataset.chosen = `${isChosen}`;
    heading.textContent = t(isChosen ? "pickChosen" : "pickPoint");
    hint.textContent = t(isChosen ? "pickChosenHint" : "pickPointHint");
    keys.textContent = t(isChosen ? "pickChosenKeys" : "pickPointKeys");
    for (const each of [...ifChosen, next]) each.hidden = !isChosen;
    whole.hidden = isChosen;
  }

  /** Keep the bar off a part at the foot of the window. @param {Element} element */
  function avoid(element) {
    bar.classList.toggle("above", element.getBoundingClientRect().top > innerHeight - 190);
  }

  return { host, glass, shadow, draw, avoid };
}
