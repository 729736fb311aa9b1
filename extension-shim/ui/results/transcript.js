// What was said and done in a run, with each tool's result under its call.

/** @import {Child} from "../lib/dom.js" */
/** @typedef {{role: string, part: Host.Message["parts"][number]}} Entry */
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { clipped, fold } from "../lib/widgets.js";
import { outsideLink } from "./answer.js";

/** @param {Host.Run} run @param {Host.Message[]} messages */
export function transcript(run, messages) {
  const entries = joinTexts(
    messages.flatMap(({ role, parts }) => parts.map((part) => ({ role, part }))),
  );
  const items = entries.map(({ role, part }, at) => {
    if (part.type === "toolCall") return toolCall(part, resultOf(part, entries.slice(at)));
    if (part.type === "thinking") {
      return part.text && transcriptItem(t("thinking"), h("p", { class: "muted" }, part.text));
    }
    if (part.type === "toolResult") return undefined;
    return transcriptItem(t(role === "user" ? "prompt" : "model"), h("p", {}, content(part)));
  });
  const calls = entries.filter(({ part }) => part.type === "toolCall").length;
  const whole = fold(run.id, t("transcript", calls), h("ol", { class: "transcript" }, items));
  whole.open = run.status === "running";
  return whole;
}

/** Citations cut one speech into many parts. @param {Entry[]} entries */
function joinTexts(entries) {
  /** @type {Entry[]} */
  const joined = [];
  for (const { role, part } of entries) {
    const last = joined.at(-1);
    if (part.type === "text" && last?.part.type === "text" && last.role === role) {
      last.part.text += (role === "user" ? "\n\n" : "") + part.text;
    } else joined.push({ role, part: { ...part } });
  }
  return joined;
}

/** The nearest, since some servers repeat ids. @param {Host.ToolCall} call @param {Entry[]} later */
function resultOf(call, later) {
  const results = later.map(({ part }) => part).filter((part) => part.type === "toolResult");
  return results.find(({ callId }) => callId === call.id);
}

/** @param {Host.ToolCall} call @param {Host.ToolResult} [result] */
function toolCall(call, result) {
  const gist = Object.values(call.arguments).find((value) => typeof value === "string");
  const summary = [
    h("code", {}, call.name),
    result?.isError && h("span", { class: "pill error" }, t("status_error")),
    gist && clipped(gist.slice(0, 200), "muted"),
  ];
  const input = h("pre", {}, call.malformed ?? JSON.stringify(call.arguments, null, 2));
  const output = result && h("pre", {}, result.parts.map(content));
  return transcriptItem(t("tool"), fold(call.id, summary, input, output));
}

/** @param {Host.Text | Host.Image | Host.Citation} part @returns {Child} */
function content(part) {
  if (part.type === "source") return [outsideLink(part.url, part.title || part.url), "\n"];
  return part.type === "text" ? part.text : `[${part.mediaType}]\n`;
}

/** @param {string} who @param {Child} what */
export function transcriptItem(who, what) {
  return h("li", {}, h("small", {}, who), what);
}
