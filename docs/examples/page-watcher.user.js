// ==UserScript==
// @name         Orders watcher
// @namespace    catcron-examples
// @description  Reads a page that needs your login each hour, and says what changed.
// @background
// @grant        CAT.agent.task
// @grant        CAT.agent.dom
// @connect      shop.example.com
// ==/UserScript==

// The dom grant lets the task read with your logins, and @connect holds it to that one site.
await CAT.agent.task.create({
  key: "orders",
  name: "My orders",
  crontab: "5 8-20 * * *",
  mode: "internal",
  // While this text stays the same, the model is not called and nothing is spent.
  watch: { url: "https://shop.example.com/orders", selector: "#orders" },
  prompt: "In one or two sentences, tell me what changed in my orders, and whether I need to act.",
  maxIterations: 3,
  notify: true,
});
