/** Functions that act in a page. They are sent as text, so each stands alone and cannot throw. */

/**
 * Click the element, or with a value fill it.
 * @param {string} selector
 * @param {string | null} value
 * @param {boolean} isReference The selector is one of those that `noteControls` gave out.
 * @returns {{opens?: string, control?: string, followedLink?: boolean, failure?: Failure}}
 */
export function actOnElement(selector, value, isReference) {
  const bubbling = { bubbles: true, cancelable: true, composed: true };

  /** @param {string} code @param {string} problem */
  const refuse = (code, problem) => ({ failure: { code, message: `${selector} ${problem}` } });

  /** @param {Element} element */
  function click(element) {
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const { x, y, width, height } = element.getBoundingClientRect();
    const view = element.ownerDocument.defaultView ?? window;
    const place = { ...bubbling, view, clientX: x + width / 2, clientY: y + height / 2 };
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
    return refuse("conflict", `did not send its form. ${field}: ${invalid.validationMessage}`);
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
    if (!["true", "false"].includes(text))
      return refuse("invalidParams", 'takes "true" or "false"');
    const wanted = text === "true";
    if (box.checked !== wanted) box.click();
    return box.checked === wanted ? {} : refuse("conflict", `did not become ${text}`);
  }

  /** @param {HTMLSelectElement} list @param {string} text */
  function choose(list, text) {
    const options = [...list.options].filter((option) => !option.matches(":disabled"));
    const chosen =
      options.find((option) => option.value === text) ??
      options.find((option) => option.label.trim() === text.trim());
    if (!chosen) return refuse("notFound", `has no option “${text.slice(0, 80)}”`);
    list.selectedIndex = chosen.index;
    return announce(list);
  }

  /** @param {HTMLInputElement | HTMLTextAreaElement} field @param {string} text */
  function type(field, text) {
    if (field.readOnly) return refuse("conflict", "is read-only");
    const before = field.value;
    // This world does not see the setter by which React tells its own writes from the user's.
    field.value = text;
    if (!holds(field, text)) {
      field.value = before;
      return refuse("invalidParams", `is a ${field.type} field, and does not take that value`);
    }
    return announce(field);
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
    field.dispatchEvent(new FocusEvent("focusin", bubbling));
    field.dispatchEvent(new InputEvent("input", { ...bubbling, inputType: "insertText" }));
    field.dispatchEvent(new Event("change", bubbling));
    field.dispatchEvent(new FocusEvent("blur"));
    field.dispatchEvent(new FocusEvent("focusout", bubbling));
    return {};
  }

  /** @param {HTMLElement} editor @param {string} text */
  function write(editor, text) {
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
    return {};
  }

  /** By name, since each frame has its own classes. @param {any} element @param {string} text */
  function fill(element, text) {
    if (element.localName === "select") return choose(element, text);
    if (element.localName === "textarea") return type(element, text);
    if (element.localName === "input") {
      if (["checkbox", "radio"].includes(element.type)) return tick(element, text);
      if (!/^(file|button|submit|reset|image)$/.test(element.type)) return type(element, text);
    }
    if (element.isContentEditable) return write(element, text);
    return refuse("invalidParams", "is not a field that takes text");
  }

  try {
    /** @type {Controls | undefined} */
    const controls = isReference ? Reflect.get(globalThis, "catcronControls") : undefined;
    const element = isReference ? controls?.find(selector) : document.querySelector(selector);
    if (!element) {
      return refuse(
        "notFound",
        isReference ? "is not on the page; read it again" : "matches nothing",
      );
    }
    if (element.closest(":disabled:not(fieldset), [aria-disabled=true]")) {
      return refuse("conflict", "is disabled");
    }
    if (value !== null && controls?.isSecret(element)) {
      return refuse("forbidden", "is a password or card field, which only the user may fill");
    }
    const control = controls?.nameOf(element);
    return { ...(value === null ? click(element) : fill(element, value)), control };
  } catch (error) {
    return { failure: { code: "invalidParams", message: `selector: ${error}` } };
  }
}

/**
 * In the page's own world. Nobody is there to answer a dialog, which would stop the page.
 * @returns {{asked?: string}} The question that was declined since the last call.
 */
export function declineDialogs() {
  const key = Symbol.for("catcron.asked");
  const asked = Reflect.get(window, key);
  Reflect.deleteProperty(window, key);
  for (const [name, answer] of Object.entries({ alert: undefined, confirm: false, prompt: null })) {
    // One that the page or the script has replaced stays.
    if (!`${Reflect.get(window, name)}`.includes("[native code]")) continue;
    Reflect.set(window, name, (question = "") => {
      if (name !== "alert") Reflect.set(window, key, `${question}`);
      return answer;
    });
  }
  return typeof asked === "string" ? { asked: asked.slice(0, 200) } : {};
}

/**
 * @param {"up" | "down" | "top" | "bottom"} direction
 * @param {string | null} selector
 */
export function scrollElement(direction, selector) {
  try {
    const page = document.scrollingElement ?? document.documentElement;
    const box = selector ? document.querySelector(selector) : page;
    if (!box) return { failure: { code: "notFound", message: `${selector} matches nothing` } };
    const step = box.clientHeight * 0.8;
    const { scrollTop: from, scrollHeight: bottom } = box;
    const top = { up: from - step, down: from + step, top: 0, bottom }[direction];
    box.scrollTo({ top, behavior: "instant" });
    // A hidden tab draws no frames, and the browser fires this event only with one.
    if (document.hidden) {
      (box === page ? document : box).dispatchEvent(new Event("scroll", { bubbles: box === page }));
    }
    const { scrollTop, scrollHeight, clientHeight } = box;
    const atBottom = scrollTop + clientHeight >= scrollHeight - 1;
    return { scrollTop, scrollHeight, clientHeight, atBottom };
  } catch (error) {
    return { failure: { code: "invalidParams", message: `selector: ${error}` } };
  }
}

/**
 * The part of the page to picture, in the page's own coordinates.
 * @param {string | null} selector
 * @param {boolean} fullPage
 */
export function measureArea(selector, fullPage) {
  try {
    const page = document.scrollingElement ?? document.documentElement;
    const view = { x: scrollX, y: scrollY, width: page.clientWidth, height: page.clientHeight };
    if (!selector) {
      return { view, area: fullPage ? { ...view, y: 0, height: page.scrollHeight } : view };
    }
    const element = document.querySelector(selector);
    if (!element) return { failure: { code: "notFound", message: `${selector} matches nothing` } };
    // It may be out of sight in a box that scrolls.
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const { x, y, width, height } = element.getBoundingClientRect();
    return { view, area: { x: x + scrollX, y: y + scrollY, width, height } };
  } catch (error) {
    return { failure: { code: "invalidParams", message: `selector: ${error}` } };
  }
}

/**
 * Scroll the page as near to a point as it goes, and say whether that has been drawn.
 * @param {number | null} left
 * @param {number | null} top
 * @param {boolean} [isBeingShown] Wait although the page is hidden now.
 */
export async function showPoint(left, top, isBeingShown) {
  scrollTo({ left: left ?? scrollX, top: top ?? scrollY, behavior: "instant" });
  const frame = () => new Promise(requestAnimationFrame);
  const drawn =
    (isBeingShown || !document.hidden) &&
    (await new Promise((resolve) => {
      frame()
        .then(frame)
        .then(frame)
        .then(() => resolve(true));
      setTimeout(resolve, isBeingShown ? 15_000 : 3000, false);
    }));
  return { x: scrollX, y: scrollY, fullWidth: innerWidth, drawn };
}
