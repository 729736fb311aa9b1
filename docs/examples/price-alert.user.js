// ==UserScript==
// @name         Price alert
// @description  A model reads a price as a number, and the script decides what to do about it
// @background
// @grant        CAT.agent.task
// @grant        GM_log
// @grant        GM_notification
// ==/UserScript==

const task = await CAT.agent.task.create({
  name: "Kettle price",
  crontab: "@every 6h",
  mode: "internal",
  prompt: "Read the price of the kettle at https://shop.example.com/kettle, in dollars.",
  outputSchema: { type: "object", properties: { price: { type: "number" } }, required: ["price"] },
});

await CAT.agent.task.addResultListener(task.id, ({ status, data, error }) => {
  if (status === "error") return GM_log(`No price this time: ${error}`);
  GM_log(`The kettle costs ${data.price}`);
  if (data.price < 50) GM_notification(`The kettle is down to $${data.price}`);
});
