/** A page's dialogs and windows. Each function runs in the page's own world, and stands alone. */

/**
 * Nobody is there to answer a dialog, which would stop the page.
 * @param {boolean} accepts Say yes to the next question.
 * @param {boolean} keepsWindows Note the address of a new window, which the browser would block.
 */
export function answerDialogs(accepts, keepsWindows) {
  const key = Symbol.for("catcron.answered");
  Reflect.set(window, key, { accepts });
  const state = () => Reflect.get(window, key);
  /** @param {string} name */
  const standIn = (name) => (/** @type {unknown} */ question) => {
    const dialog = { type: name, message: `${question ?? ""}`.slice(0, 1000) };
    Reflect.get(window, Symbol.for("catcron.monitor"))?.dialogs.push(dialog);
    if (name === "confirm" && state().accepts) {
      state().accepts = false;
      return true;
    }
    if (name !== "alert") state().asked = `${question ?? ""}`.slice(0, 200);
    return { confirm: false, prompt: null }[name];
  };
  /** @param {Window} view */
  const opener = (view) => (/** @type {unknown} */ address) => {
    const go = (/** @type {unknown} */ to) => {
      if (to && to !== "about:blank") state().opens = new URL(`${to}`, view.document.baseURI).href;
    };
    go(address);
    // Some pages open a blank one, and send it on later.
    const location = Object.defineProperty({ assign: go, replace: go }, "href", { set: go });
    const opened = { focus() {}, close() {} };
    return Object.defineProperty(opened, "location", { get: () => location, set: go });
  };
  const views = [/** @type {Window} */ (window)];
  for (const view of views) {
    try {
      for (const name of ["alert", "confirm", "prompt", ...(keepsWindows ? ["open"] : [])]) {
        // One that the page or the script has replaced stays.
        if (!`${Reflect.get(view, name)}`.includes("[native code]")) continue;
        Reflect.set(view, name, name === "open" ? opener(view) : standIn(name));
      }
      views.push(...Array.from(view));
    } catch {
      // A frame of another origin.
    }
  }
}

/** @returns {{asked?: string, opens?: string}} What was declined, and what was kept from opening. */
export function takeAnswered() {
  const { asked, opens } = Reflect.get(window, Symbol.for("catcron.answered")) ?? {};
  return {
    ...(typeof asked === "string" && { asked: asked.slice(0, 200) }),
    ...(typeof opens === "string" && /^https?:/.test(opens) && { opens }),
  };
}

/** For the recorder: how the user answers a question, and when a link saves a file. */
export function reportOutcomes() {
  const key = Symbol.for("catcron.reporting");
  if (key in window) return;
  Reflect.set(window, key, true);
  const tell = (/** @type {string} */ kind) => {
    const view = frameElement ? parent : window;
    view.dispatchEvent(new Event(`catcron-${kind}`));
  };
  const ask = window.confirm;
  window.confirm = (question) => {
    const answer = ask.call(window, question);
    tell(answer ? "confirm" : "decline");
    return answer;
  };
  const tellIfSaved = (/** @type {any} */ link) =>
    link?.hasAttribute("download") && link.href && tell("download");
  const isLink = (/** @type {any} */ each) => each.localName === "a";
  addEventListener("click", (event) => tellIfSaved(event.composedPath().find(isLink)), true);
  for (const name of ["click", "dispatchEvent"]) {
    const original = Reflect.get(HTMLAnchorElement.prototype, name);
    /** @this {HTMLAnchorElement} @param {unknown[]} args */
    function reporting(...args) {
      if (!this.isConnected) tellIfSaved(this);
      return original.apply(this, args);
    }
    Reflect.set(HTMLAnchorElement.prototype, name, reporting);
  }
}
