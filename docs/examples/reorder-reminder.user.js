// ==UserScript==
// @name        Reorder reminder
// @description Each morning a model checks the stock through the script's own tool.
// @version     1.0
// @background
// @grant       CAT.agent.task
// @grant       GM_xmlhttpRequest
// @connect     shop.example.com
// ==/UserScript==

await CAT.agent.task.create({
  key: "reorder",
  name: "Reorder reminder",
  crontab: "0 8 * * *",
  mode: "internal",
  prompt: "Check the stock of green tea and of coffee. Say what has fewer than 10 left.",
  notify: true,
  notifyOn: "news",
  tools: [
    {
      name: "stock_of",
      description: "How many of a product are in stock.",
      parameters: {
        type: "object",
        properties: { product: { type: "string" } },
        required: ["product"],
      },
      // The model gets this one figure, and never the login that the request is made with.
      async handler({ product }) {
        const url = `https://shop.example.com/stock?product=${encodeURIComponent(product)}`;
        const { status, responseText } = await GM.xmlHttpRequest({ url });
        if (status !== 200) throw new Error(`the shop answered with HTTP ${status}`);
        return { left: JSON.parse(responseText).left };
      },
    },
  ],
});
