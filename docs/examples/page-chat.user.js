// ==UserScript==
// @name        Ask this page
// @description A box in the corner that answers questions about the article that you are reading.
// @version     1.0
// @match       https://news.example.com/*
// @noframes
// @grant       CAT.agent.conversation
// ==/UserScript==

// Ephemeral: nothing is stored, and the model has no tool but this one.
const conversation = await CAT.agent.conversation.create({
  ephemeral: true,
  system: "Answer briefly and in plain text, from the page that the user is reading.",
  tools: [
    {
      name: "read_page",
      description: "The text of the page.",
      // biome-ignore lint/performance/useDomNodeTextContent: only what is shown should be sent.
      handler: () => document.body.innerText.slice(0, 20_000),
    },
  ],
});

const reply = document.createElement("output");
reply.style.cssText = "display: block; max-height: 50vh; overflow: auto; white-space: pre-wrap";
const box = document.createElement("input");
box.placeholder = box.ariaLabel = "Ask this page";
box.style.cssText = "box-sizing: border-box; width: 100%";
const panel = document.createElement("aside");
panel.style.cssText = `position: fixed; right: 16px; bottom: 16px; z-index: 9999; width: 320px;
  padding: 12px; border: 1px solid gray; border-radius: 8px; background: Canvas; color: CanvasText`;
panel.append(reply, box);
document.documentElement.append(panel);

box.addEventListener("keydown", async (event) => {
  // A key that the page made up is not trusted, and must not spend your money.
  if (!event.isTrusted || event.key !== "Enter" || event.isComposing) return;
  if (box.readOnly || !box.value.trim()) return;
  box.readOnly = true;
  reply.textContent = "";
  for await (const chunk of await conversation.chatStream(box.value)) {
    if (chunk.type === "content_delta") reply.append(chunk.content);
    if (chunk.type === "error") reply.append(`\n${chunk.error}`);
    if (chunk.type === "done") box.value = "";
  }
  box.readOnly = false;
});
