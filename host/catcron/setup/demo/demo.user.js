// ==UserScript==
// @name         catcron demo
// @namespace    catcron
// @description  Schedules a task, and handles its runs in the page.
// @match        http://127.0.0.1/*
// @grant        CAT.agent.task
// ==/UserScript==

document.documentElement.dataset.scriptIsRunning = "yes";

const task = await CAT.agent.task.create({
  name: "Every two seconds",
  crontab: "*/2 * * * * *",
  mode: "event",
});

await CAT.agent.task.addListener(task.id, async (trigger) => {
  const item = document.createElement("li");
  item.textContent = `${trigger.name}: ${new Date(trigger.triggeredAt).toLocaleTimeString()}`;
  document.querySelector("ol")?.append(item);
  await fetch(`${location.href}handled`, { method: "POST", body: JSON.stringify(trigger) });
});
