// A script's text with line numbers. What is typed outlasts a visit to another page, and a reload.

import { div, h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { button, notice } from "../lib/widgets.js";
import { reviewAndInstall } from "./install.js";

const DRAFT = "draft ";

// Drafts are kept with the tab, and would go with it.
addEventListener("beforeunload", (event) => {
  if (Object.keys(sessionStorage).some((key) => key.startsWith(DRAFT))) event.preventDefault();
});

/** @param {string} id */
export function forgetDraft(id) {
  sessionStorage.removeItem(DRAFT + id);
}

/**
 * @param {string} id The script's, or "new".
 * @param {(savedId: string) => void} onSaved
 * @param {() => Host.ListedScript | undefined} [installed] The script that the text replaces.
 */
export function scriptEditor(id, onSaved, installed) {
  const numbers = h("pre", { "aria-hidden": true });
  /** @type {HTMLTextAreaElement} */
  const text = h("textarea", {
    "aria-label": t("scriptText"),
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    oninput() {
      mark(0);
      update();
    },
    onscroll() {
      numbers.scrollTop = text.scrollTop;
      // Firefox does not scroll a text area's background with its text.
      text.style.setProperty("--scrolled", `${text.scrollTop}px`);
    },
    onkeydown(/** @type {KeyboardEvent} */ event) {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
      event.preventDefault();
      saveButton.click();
    },
  });
  const state = h("small");
  const conflict = h("div");
  const earlierButton = button(t("earlierText"), loadEarlier, { hidden: true });
  const revertButton = button(t("discard"), revert);
  const saveButton = button(t("save"), submit, { class: "primary" });
  /** The stored text, and that from which the user's edits began. */
  let [stored, base] = ["", ""];
  let isLoaded = false;

  const isEdited = () => text.value !== base;

  function update() {
    const count = text.value.split("\n").length;
    numbers.textContent = Array.from({ length: count }, (_, index) => index + 1).join("\n");
    numbers.scrollTop = text.scrollTop;
    revertButton.hidden = !isEdited();
    saveButton.disabled = !isEdited() && id !== "new";
    render(state, isEdited() && t("unsaved"));
    render(
      conflict,
      isEdited() && stored !== base && id !== "new" && notice("warn", t("changedMeanwhile")),
    );
    keepDraft();
  }

  function keepDraft() {
    if (!isEdited()) return forgetDraft(id);
    try {
      sessionStorage.setItem(DRAFT + id, JSON.stringify([base, text.value]));
    } catch {
      render(conflict, notice("warn", t("draftTooLong")));
    }
  }

  function revert() {
    base = stored;
    replaceText(stored);
  }

  /** It stays unsaved until the user saves it. */
  async function loadEarlier() {
    replaceText(await call("script.earlierSource", { id }));
  }

  /** As an edit, so that Undo brings the user's text back. @param {string} source */
  function replaceText(source) {
    text.focus();
    text.select();
    if (!document.execCommand("insertText", false, source)) text.value = source;
    update();
  }

  /** The user may type on while its libraries are fetched, and that stays unsaved. */
  function submit() {
    const source = text.value;
    const script = installed?.();
    const candidate = { source, origin: script?.origin, replaces: script?.id };
    return reviewAndInstall(candidate, {
      isEdit: true,
      onInstalled(saved) {
        stored = base = source;
        update();
        onSaved(saved.id);
      },
    });
  }

  /** @param {number} line 0 for none. */
  function mark(line) {
    text.style.setProperty("--line-number", String(line));
  }

  return {
    element: h(
      "section",
      { class: "card stack tight", "aria-label": t("sourceCode") },
      div("heading", h("h2", {}, t("sourceCode")), state, earlierButton, revertButton, saveButton),
      conflict,
      div("editor", numbers, text),
    ),

    isEdited,

    /** @param {boolean} hasEarlier An update has replaced a text with the user's edits. */
    offerEarlier(hasEarlier) {
      earlierButton.hidden = !hasEarlier;
    },

    /** The stored text. It does not replace what the user has typed. @param {string} source */
    load(source) {
      const draft = !isLoaded && sessionStorage.getItem(DRAFT + id);
      if (draft) [base, text.value] = JSON.parse(draft);
      if (!isEdited() && text.value !== source) text.value = source;
      if (text.value === source) base = source;
      [stored, isLoaded] = [source, true];
      update();
    },

    /** @param {number} line */
    goTo(line) {
      const before = text.value.split("\n", line - 1);
      const start = before.reduce((sum, each) => sum + each.length + 1, 0);
      text.setSelectionRange(start, start);
      text.focus({ preventScroll: true });
      text.scrollIntoView({ block: "nearest" });
      const lineHeight = Number.parseFloat(getComputedStyle(text).lineHeight);
      text.scrollTo(0, line * lineHeight - text.clientHeight / 2);
      mark(line);
    },
  };
}
