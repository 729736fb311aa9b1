// Questions about a run. Only this page has them, for as long as it shows the task.

import { h, render, withCode } from "../lib/dom.js";
import { call, events } from "../lib/host.js";
import { dotted, t } from "../lib/i18n.js";
import { costOfRun } from "../lib/money.js";
import { inWords } from "../lib/reasons.js";
import { button, muted, notice } from "../lib/widgets.js";
import { answer } from "./answer.js";

/**
 * @typedef {object} Exchange
 * @property {string} question
 * @property {string} turnId
 * @property {string} text As far as it has streamed.
 * @property {Host.RunReply} [reply]
 * @property {string} [error]
 * @property {boolean} [isStopped]
 */

/**
 * A function that gives the box for a run, to be placed with `render`.
 * @param {AbortSignal} signal
 */
export function runQuestions(signal) {
  /** By run. @type {Map<string, Exchange[]>} */
  const threads = new Map();
  /** What is typed and not yet asked, by run. @type {Map<string, string>} */
  const drafts = new Map();
  const all = () => [...threads.values()].flat();

  /** @param {string} runId */
  function redraw(runId) {
    const shown = shownFor(runId);
    if (shown) render(shown, contents(runId));
  }

  /** @param {string} runId @param {string} text */
  function setDraft(runId, text) {
    drafts.set(runId, text);
    const box = shownFor(runId)?.querySelector("textarea");
    if (box) box.value = text;
  }

  /** @param {string} runId */
  async function ask(runId) {
    const thread = threads.get(runId) ?? [];
    const question = drafts.get(runId)?.trim();
    if (!question || thread.some(isOpen)) return;
    const messages = thread.findLast(({ reply }) => reply)?.reply?.messages;
    /** @type {Exchange} */
    const exchange = { question, turnId: crypto.randomUUID(), text: "" };
    threads.set(runId, [...thread, exchange]);
    setDraft(runId, "");
    redraw(runId);
    try {
      const { turnId } = exchange;
      exchange.reply = await call("run.ask", { id: runId, question, turnId, messages, html: true });
    } catch (error) {
      exchange.error = /** @type {Error} */ (error).message;
      if (!exchange.isStopped && !drafts.get(runId)) setDraft(runId, question);
    }
    redraw(runId);
  }

  /** @param {string} runId */
  function contents(runId) {
    const thread = threads.get(runId) ?? [];
    const open = thread.find(isOpen);
    const box = h("textarea", {
      rows: 1,
      placeholder: t("askAboutRun"),
      "aria-label": t("askAboutRun"),
      oninput: ({ target }) => drafts.set(runId, target.value),
      onkeydown(event) {
        if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
        event.preventDefault();
        event.currentTarget.form.requestSubmit();
      },
    });
    box.value = drafts.get(runId) ?? "";
    const onsubmit = (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      ask(runId);
    };
    const control = open
      ? button(t("stopReply"), () => stop(open), { "data-key": "stop" })
      : h("button", { type: "submit" }, t("ask"));
    return [
      thread.map(shownExchange),
      h("form", { onsubmit }, box, control),
      h("small", {}, t("askExplained")),
    ];
  }

  /** @param {Event} event */
  function hear(event) {
    const { turnId, chunk } = /** @type {CustomEvent<Host.ReplyPiece>} */ (event).detail;
    for (const [runId, thread] of threads) {
      const exchange = thread.find((one) => one.turnId === turnId);
      if (!exchange || chunk.type !== "content_delta") continue;
      exchange.text += chunk.content;
      redraw(runId);
    }
  }

  const stopAll = () => Promise.allSettled(all().filter(isOpen).map(stop));
  events.addEventListener("reply", hear, { signal });
  addEventListener("pagehide", stopAll, { signal });
  signal.addEventListener("abort", stopAll);

  return (/** @type {Host.Run} */ { id, status, conversationId }) =>
    conversationId !== undefined &&
    (status === "success" || status === "error") &&
    h("div", { class: "questions stack", "data-key": id }, contents(id));
}

/** @param {string} runId */
function shownFor(runId) {
  return document.querySelector(`.questions[data-key="${CSS.escape(runId)}"]`);
}

/** @param {Exchange} exchange */
function isOpen({ reply, error }) {
  return !reply && error === undefined;
}

/** @param {Exchange} exchange */
function stop(exchange) {
  exchange.isStopped = true;
  return call("conversation.stop", { turnId: exchange.turnId });
}

/** @param {Exchange} exchange */
function shownExchange(exchange) {
  const { question, turnId, text, reply, error, isStopped } = exchange;
  const tokens = reply && t("tokensInOut", reply.usage.inputTokens, reply.usage.outputTokens);
  return h(
    "div",
    { class: "stack", "data-key": turnId, "aria-live": "polite", "aria-busy": isOpen(exchange) },
    h("p", { class: "question" }, question),
    reply?.html ? answer(reply.html) : text && h("p", { class: "streamed" }, text),
    isOpen(exchange) && !text && muted(t("progress_internal")),
    error && (isStopped ? muted(t("replyStopped")) : notice("bad", error)),
    reply?.noteReasons.map((note) => muted(withCode(inWords(note)))),
    reply && h("small", {}, dotted(tokens, costOfRun(reply.usage))),
  );
}
