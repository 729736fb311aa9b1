// The conversations that a script has stored, to read and to delete.

import { show, trashButton } from "../lib/dialog.js";
import { h, render } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { card, clipped, fold, muted, quietButton, relativeTime } from "../lib/widgets.js";
import { transcriptItem } from "../results/transcript.js";

/** Hidden while there are none. @param {string} scriptId @param {AbortSignal} signal */
export function scriptConversations(scriptId, signal) {
  const list = h("ul", { class: "conversations" });
  const whole = card(t("conversations"), list);
  whole.hidden = true;
  live(async () => {
    const found = await call("conversation.list", { scriptId });
    whole.hidden = found.length === 0;
    render(list, ...found.map((conversation) => item(scriptId, conversation)));
  }, signal);
  return whole;
}

/** @param {string} scriptId @param {Host.ListedConversation} conversation */
function item(scriptId, { id, title, updatetime, messages }) {
  const name = title || id;
  const read = async () => {
    const rows = await call("conversation.messages", { scriptId, id });
    const shown = h("ol", { class: "transcript" }, rows.map(message));
    show(name, rows.length ? shown : muted(t("conversationEmpty")));
  };
  const remove = () => call("conversation.remove", { scriptId, id });
  return h(
    "li",
    { "data-key": id },
    quietButton(clipped(name), read),
    h("small", {}, t("conversationLength", messages), " · ", relativeTime(updatetime)),
    trashButton(name, t("conversationRemoval"), remove),
  );
}

/** @param {Host.ChatMessage} row */
function message({ role, content, toolCalls = [] }) {
  const who = { user: t("prompt"), assistant: t("model"), tool: t("tool") }[role];
  const calls = toolCalls.map((one) =>
    fold(one.id, h("code", {}, one.name), h("pre", {}, JSON.stringify(one.arguments, null, 2))),
  );
  const said = content && h(role === "tool" ? "pre" : "p", {}, content);
  return transcriptItem(who, h("div", {}, said, calls));
}
