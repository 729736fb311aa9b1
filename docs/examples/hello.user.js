// ==UserScript==
// @name         Hello, catcron
// @namespace    catcron-examples
// @description  Shows a notification every minute, with no tab open.
// @background
// @grant        CAT.agent.task
// @grant        GM_notification
// ==/UserScript==

const task = await CAT.agent.task.create({ name: "Hello", crontab: "* * * * *", mode: "event" });

await CAT.agent.task.addListener(task.id, ({ triggeredAt }) =>
  GM.notification(`It is ${new Date(triggeredAt).toLocaleTimeString()}.`),
);
