// Hearing what the user does. Only events that the browser vouches for count, so a page forges none.

const TEXT_FIELD =
  "textarea, input:not([type=checkbox], [type=radio], [type=file], [type=submit], [type=button], [type=reset], [type=image])";
const MOVED_PIXELS = 8;
// One within another.
const MOST_MENUS = 3;
// A rich editor has this long to show what Enter does in it.
const SENDING_MS = 150;

/**
 * @typedef {{kind: string, element?: string, value?: string | boolean, isSecret?: boolean,
 *   formerText?: string, page?: Host.ShownHtml, number?: number, problem?: string}} Noticed
 */

/** @param {(noticed: Noticed) => void} tell @param {AbortSignal} signal */
function catcronGestures(tell, signal) {
  const pageId = Math.random().toString(36).slice(2);
  /** @type {Map<Element, string>} */
  const ids = new Map();
  /** What each field held when the host last heard of it. @type {WeakMap<Element, unknown>} */
  const values = new WeakMap();
  /** What each rich editor held before the user's first edit. @type {WeakMap<Element, string>} */
  const formerTexts = new WeakMap();
  let lastId = 0;
  const hovers = catcronHovers(signal);
  /** What the user last pressed or typed at. No other field's change is theirs. @type {any} */
  let touched;
  /** The field of which the browser has said that the user is about to edit it. @type {unknown} */
  let announced;
  /** The field that is being filled, which is described only once. @type {Element | undefined} */
  let filling;
  /** A press that is not yet a click. @type {{element: Element, noticed: Noticed[], x: number, y: number} | undefined} */
  let pressed;
  /** Looks at what a key did, which wait for the page to answer it. @type {Set<{look: () => unknown, dueAt: number}>} */
  const looks = new Set();

  /** @param {number} ms @param {() => unknown} look */
  function lookAfter(ms, look) {
    const waiting = { look, dueAt: performance.now() + ms };
    looks.add(waiting);
    setTimeout(() => looks.delete(waiting) && look(), ms);
  }

  /** A busy browser puts input ahead of timers, which would lose a step or swap two. @param {number} until */
  function takeLooksDue(until) {
    for (const each of looks) if (each.dueAt <= until && looks.delete(each)) each.look();
  }

  /** @param {Element} element */
  function idOf(element) {
    if (!ids.has(element)) ids.set(element, `${pageId}-${++lastId}`);
    return ids.get(element);
  }

  /** With the page as it is now, before it answers. @param {string} kind @param {any} element */
  function at(kind, element) {
    const { page, elements } = copyWholePage();
    const shown = element.checkVisibility() ? element : (element.labels?.[0] ?? element);
    const id = idOf(element.localName === "label" ? (element.control ?? element) : element);
    return { kind, element: id, page, number: elements.indexOf(shown) };
  }

  /** @param {any} field */
  function noteValue(field) {
    if (field.type === "file") return tell({ kind: "fill", problem: "recordNoUploads" });
    const isHidden = field.matches(TEXT_FIELD) && isSecret(field);
    const value = isHidden ? undefined : valueOfField(field);
    if (filling === field && value === values.get(field)) return;
    const place = filling === field ? { kind: "fill", element: idOf(field) } : at("fill", field);
    filling = field;
    values.set(field, value);
    tell({ ...place, value, isSecret: isHidden, formerText: formerTexts.get(field) });
  }

  /** The browser's password manager fills a form with no key pressed. @param {any} element */
  function noteAutofill(element) {
    const fields = [...(element.closest("form")?.querySelectorAll(TEXT_FIELD) ?? [])];
    const filled = fields.filter((each) => each.value && each.checkVisibility());
    const password = filled.find((each) => each.type === "password");
    if (!password || fields.filter((each) => each.checkVisibility()).length > 2) return;
    for (const each of filled) if (!values.has(each)) noteValue(each);
  }

  /** @param {Noticed[]} all */
  function tellAction(...all) {
    filling = undefined;
    for (const each of all) tell(each);
  }

  /** @param {PointerEvent} event @param {any} target */
  function onPress({ button, clientX: x, clientY: y }, target) {
    const element = controlAround(target);
    touched = element.closest("label")?.control ?? element;
    pressed = undefined;
    if (button === 2 || element.closest("select, iframe")) return;
    if (element.matches(CLICKED_BY_KEY)) noteAutofill(element);
    const noticed = [at("click", element)];
    for (let /** @type {Element | undefined} */ inner = element; noticed.length <= MOST_MENUS; ) {
      inner = hovers.openerOf(inner);
      if (!inner) break;
      noticed.unshift(at("hover", inner));
    }
    pressed = { element, noticed, x, y };
  }

  /** A drag is no click, unless it stays on its button. @param {{clientX: number, clientY: number}} event @param {Element} [target] */
  function onRelease({ clientX, clientY }, target) {
    if (!pressed) return;
    const { element, noticed, x, y } = pressed;
    pressed = undefined;
    const isButton = kindOf(element) && !element.matches(TEXT_FIELD) && !editorAround(element);
    const isStill = Math.hypot(clientX - x, clientY - y) < MOVED_PIXELS;
    if (isStill || (isButton && target && isShownIn(element, target))) tellAction(...noticed);
  }

  /** @param {KeyboardEvent} event @param {any} target */
  function onKey(event, target) {
    const element = editorAround(target) ?? target;
    touched = element;
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
    if (event.isComposing || event.keyCode === 229 || event.repeat) return;
    const held = Object.entries({ Ctrl: ctrlKey, Meta: metaKey, Alt: altKey, Shift: shiftKey });
    const names = held.flatMap(([name, isDown]) => (isDown ? name : []));
    const value = [...names, key === " " ? "Space" : key].join("+");
    const press = () => ({ ...at("press", element), value });
    const isLines = element.localName === "textarea" || element.isContentEditable;
    if (key === "Enter" && isLines && !ctrlKey && !metaKey)
      return onEnterInLines(element, event, press());
    if (element.isContentEditable) beforeEdit(event, element);
    const clicks = { Enter: `a[href], ${CLICKED_BY_KEY}`, " ": CLICKED_BY_KEY }[key];
    if (key === "Enter" || (clicks && element.matches(clicks))) noteAutofill(element);
    if (clicks && element.matches(clicks)) tellAction(at("click", element));
    else if (isWorthRecording(element, event)) tellAction(press());
  }

  /** It is a step if the page sends the text, and not if it adds a line. @param {any} field @param {Event} event @param {Noticed} press */
  function onEnterInLines(field, event, press) {
    const contents = () => field.value ?? field.innerHTML;
    const [hadText, before] = [valueOfField(field), contents()];
    function judge() {
      const isEmptied = hadText && !(field.isConnected && valueOfField(field));
      if (isEmptied || (event.defaultPrevented && contents() === before)) tellAction(press);
    }
    lookAfter(field.isContentEditable ? SENDING_MS : 0, judge);
  }

  /** A page's editing command makes a trusted `input` too, but no `beforeinput`. @param {InputEvent} event @param {any} target */
  function onInput({ inputType }, target) {
    const field = editorAround(target) ?? target;
    const isSameGroup = field.type === "radio" && field.name === touched?.name;
    const isUsers = inputType ? field === announced : field === touched || isSameGroup;
    announced = undefined;
    // The click of which this came says more than a box that nobody can see.
    if (isUsers && (field.checkVisibility() || field.labels?.length)) noteValue(field);
  }

  /** Rich editors take each key over, so that the browser reports no input. @param {any} event @param {any} target */
  function beforeEdit(event, target) {
    const editor = editorAround(target);
    touched = editor ?? target;
    if (event.type === "beforeinput") announced = touched;
    // A page that has taken what was typed, as a tag or a line of code, begins a new step.
    if (values.get(target) && target.value === "") {
      filling = undefined;
      ids.delete(target);
    }
    if (!editor) return;
    const before = valueOfField(editor);
    if (!formerTexts.has(editor)) formerTexts.set(editor, `${before}`);
    if (/Paragraph|LineBreak/.test(event.inputType)) return;
    lookAfter(20, () => touched === editor && valueOfField(editor) !== before && noteValue(editor));
  }

  /** @type {Record<string, (event: any, target: any) => void>} */
  const reactions = {
    pointerdown: onPress,
    pointerup: onRelease,
    pointerover: (_, target) => hovers.entered(controlAround(target)),
    dblclick: (_, target) => tellAction(at("doubleClick", controlAround(target))),
    keydown: onKey,
    beforeinput: beforeEdit,
    paste: beforeEdit,
    input: onInput,
    click: () => {},
    // A page that leaves as soon as the button is down.
    pagehide: () => pressed && onRelease({ clientX: pressed.x, clientY: pressed.y }),
  };

  /** @param {Event} event */
  function react(event) {
    const path = /** @type {any[]} */ (event.composedPath());
    const isOurs = path.some((each) => each.localName === "catcron-recorder");
    // A box that the page ticks reports that as trusted input.
    if (event.type === "click" && !event.isTrusted) touched = undefined;
    if (event.isTrusted && event.type === "keydown") takeLooksDue(performance.now());
    if (event.isTrusted && /^(pointerdown|pagehide)$/.test(event.type)) takeLooksDue(Infinity);
    if (!event.isTrusted || isOurs || document.querySelector("catcron-picker")) return;
    if (/^(pointerdown|keydown)$/.test(event.type)) hovers.acted();
    reactions[event.type](
      event,
      path.find((each) => each.nodeType === Node.ELEMENT_NODE),
    );
  }

  /** The page's own frames too, which may come or be rewritten at any time. */
  function listen() {
    const views = [/** @type {Window} */ (window)];
    for (const view of views) {
      for (const type in reactions) view.addEventListener(type, react, { capture: true, signal });
      const frames = [...view.document.querySelectorAll("iframe")];
      views.push(...frames.flatMap((frame) => frame.contentDocument?.defaultView ?? []));
    }
  }
  const listening = setInterval(listen, 200);
  signal.addEventListener("abort", () => clearInterval(listening));
  listen();
}
