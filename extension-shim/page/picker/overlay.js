// What the picker draws over the page: frames around elements, and a bar of instructions.

/**
 * @typedef {{element: Element, kind: "pointed" | "watched" | "ignored" | "ignorable"}} Frame
 * @typedef {"widen" | "narrow" | "whole" | "cancel"} Command
 * @typedef {{picks: Host.Pick[], problem?: string}} Offer
 */

/**
 * @param {string} css @param {Record<Command, () => void>} commands
 * @param {(pick: Host.Pick) => void} accept @param {Errand | null} errand
 */
function catcronOverlay(css, commands, accept, errand) {
  const isSingle = Boolean(errand) && errand?.mark !== "watch";
  const t = (/** @type {string} */ key) => chrome.i18n.getMessage(key);

  const make = overlayPart;

  /** @param {Command} command @param {string} label */
  function button(command, label) {
    return Object.assign(make("button", command, label), { onclick: commands[command] });
  }

  const [heading, hint, keys] = [make("strong", ""), make("p", ""), make("small", "")];
  const words = Object.assign(make("div", "words", heading, hint, keys), { role: "status" });
  const ifChosen = [button("widen", t("pickWiden")), button("narrow", t("pickNarrow"))];
  const [whole, next] = [button("whole", t("pickWhole")), make("div", "buttons")];
  const buttons = make("div", "buttons", ...ifChosen, whole, button("cancel", t("cancel")), next);
  const bar = make("div", "bar", words, buttons);
  Object.assign(bar, { role: "dialog", ariaLabel: t("watchThisPage"), tabIndex: -1 });
  const [frames, glass] = [make("div", ""), make("div", "glass")];
  const { host, layer, shadow } = overlayLayer("catcron-picker", css, frames, glass, bar);
  showLayer(host, layer);
  bar.focus();

  /** @param {Frame} frame */
  function boxFor({ element, kind }) {
    const { left, top, width, height } = element.getBoundingClientRect();
    const box = make("div", `frame ${kind}`);
    for (const [name, value] of Object.entries({ left, top, width, height })) {
      box.style.setProperty(name, `${value}px`);
    }
    return box;
  }

  /** @param {Host.Pick} pick @param {number} index @param {Host.Pick[]} all */
  function acceptButton(pick, index, all) {
    const isPlain = all.length === 1 && pick.meaning === "this";
    const label = isPlain ? t(errand ? "pickUse" : "pickNext") : t(`pick_${pick.meaning}`);
    const made = make("button", index ? "" : "next", label);
    const onclick = (/** @type {Event} */ event) => event.isTrusted && accept(pick);
    return Object.assign(made, { title: pick.text, onclick });
  }

  /** What the chosen part may be taken for. Null while none is chosen. @param {Offer | null} offer */
  function ask(offer) {
    const [first, ...others] = offer?.picks ?? [];
    const seen = others.length ? "pickInList" : `pickChosen_${first?.ways[0] ?? "text"}`;
    const mark = errand?.mark !== "watch" && errand?.mark;
    heading.textContent = t(mark ? `pickFor_${mark}` : offer ? seen : "pickPoint");
    const advice = isSingle ? "pickAgainHint" : offer ? "pickChosenHint" : "pickPointHint";
    hint.textContent = offer?.problem ?? t(mark ? `pickHintFor_${mark}` : advice);
    hint.className = offer?.problem ? "problem" : "";
    keys.textContent = t(offer && !isSingle ? "pickChosenKeys" : "pickPointKeys");
    for (const each of ifChosen) each.hidden = !offer;
    whole.hidden = Boolean(offer);
    next.replaceChildren(...(offer?.picks ?? []).map(acceptButton));
  }

  /** @param {Frame[]} shown */
  function draw(shown) {
    frames.replaceChildren(...shown.map(boxFor));
  }

  /** Keep the bar off a part at the foot of the window. @param {Element} element */
  function avoid(element) {
    bar.classList.toggle("above", element.getBoundingClientRect().top > innerHeight - 190);
  }

  ask(null);
  return { host, glass, shadow, draw, ask, avoid };
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function overlayPart(tag, className, ...children) {
  // With its namespace, since the page may be XML.
  const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} tag @param {string} css @param {Element[]} children */
function overlayLayer(tag, css, ...children) {
  // As a popover it lies over all that the page has, whatever its z-index.
  const layer = overlayPart("div", "layer", ...children);
  Object.assign(layer, { popover: "manual", lang: chrome.i18n.getMessage("languageTag") });
  const host = overlayPart(tag, "");
  host.style.setProperty("display", "contents", "important");
  const shadow = host.attachShadow({ mode: "open" });
  shadow.append(overlayPart("style", "", css), layer);
  return { host, layer, shadow };
}

/** Outside a modal dialog, nothing can be clicked. */
function overlayHome() {
  return document.querySelector("dialog:modal") ?? document.documentElement;
}

/** @param {HTMLElement} host @param {HTMLElement} layer */
function showLayer(host, layer) {
  overlayHome().append(host);
  layer.showPopover();
}
