// What was said and done in a run, with each tool's result under its call.

/** @import {Child} from "../lib/dom.js" */
/**
 * @typedef {{type: string} & Record<string, any>} Block
 * @typedef {{role: string, content: string | Block[]}} Message
 */
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { clipped, fold } from "../lib/widgets.js";
import { outsideLink } from "./answer.js";

/** @param {Host.Run} run @param {Message[]} messages */
export function transcript(run, messages) {
  const steps = messages.flatMap(({ role, content }) =>
    asBlocks(content).map((block) => ({ role, block })),
  );
  const results = new Map(steps.map(({ block }) => [block.tool_use_id, block]));
  const shown = joinTexts(steps.filter(({ block }) => !block.tool_use_id));
  const calls = shown.filter(({ block }) => isCall(block)).length;
  const items = shown.map(({ role, block }) =>
    isCall(block) ? toolCall(block, results.get(block.id)) : speech(role, block),
  );
  const whole = fold(run.id, t("transcript", calls), h("ol", { class: "transcript" }, items));
  whole.open = run.status === "running";
  return whole;
}

/** @param {string | Block[] | Block | undefined} content @returns {Block[]} */
function asBlocks(content = []) {
  return typeof content === "string" ? [{ type: "text", text: content }] : [content].flat();
}

/** Citations cut one speech into many blocks. @param {{role: string, block: Block}[]} steps */
function joinTexts(steps) {
  /** @type {typeof steps} */
  const joined = [];
  for (const { role, block } of steps) {
    const last = joined.at(-1);
    if (block.type === "text" && last?.block.type === "text" && last.role === role) {
      last.block.text += (role === "user" ? "\n\n" : "") + block.text;
    } else joined.push({ role, block: { ...block } });
  }
  return joined;
}

/** @param {Block} block */
function isCall({ type }) {
  return type === "tool_use" || type === "server_tool_use";
}

/** @param {string} role @param {Block} block */
function speech(role, block) {
  if (block.type === "thinking") {
    return step(t("thinking"), h("p", { class: "muted" }, block.thinking));
  }
  const words = block.type === "text" ? h("p", {}, block.text) : h("code", {}, block.type);
  return step(t(role === "user" ? "prompt" : "model"), words);
}

/** @param {Block} call @param {Block} [result] */
function toolCall(call, result) {
  const parts = asBlocks(result?.content);
  const failed = result?.is_error || parts.some((part) => part.error_code);
  const gist = Object.values(call.input ?? {}).find((value) => typeof value === "string");
  const summary = [
    h("code", {}, call.name),
    failed && h("span", { class: "pill error" }, t("status_error")),
    gist && clipped(gist.slice(0, 200), "muted"),
  ];
  const input = h("pre", {}, JSON.stringify(call.input, null, 2));
  const output = result && h("pre", {}, parts.map(resultPart));
  return step(t("tool"), fold(call.id, summary, input, output));
}

/** @param {Block} part @returns {Child} */
function resultPart(part) {
  if (part.type === "web_search_result") return [outsideLink(part.url, part.title), "\n"];
  return part.text ?? part.error_code ?? part.type;
}

/** @param {string} who @param {Child} what */
function step(who, what) {
  return h("li", {}, h("small", {}, who), what);
}
