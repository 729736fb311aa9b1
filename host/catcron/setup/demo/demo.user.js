// ==UserScript==
// @name         catcron demo
// @namespace    catcron
// @description  Handles one task's runs in the page, and has a stand-in for a model do another.
// @match        http://127.0.0.1/*
// @exclude      http://127.0.0.1/*/loans*
// @grant        CAT.agent.task
// ==/UserScript==

document.documentElement.dataset.scriptIsRunning = "yes";

/** Tells the terminal. @param {string} what @param {object} details */
const report = (what, details) =>
  fetch(location.href + what, { method: "POST", body: JSON.stringify(details) });

const task = await CAT.agent.task.create({
  name: "Every two seconds",
  crontab: "*/2 * * * * *",
  mode: "event",
});

await CAT.agent.task.addListener(task.id, async (trigger) => {
  const item = document.createElement("li");
  item.textContent = `${trigger.name}: ${new Date(trigger.triggeredAt).toLocaleTimeString()}`;
  document.querySelector("ol")?.append(item);
  await report("handled", trigger);
});

const errand = await CAT.agent.task.create({
  name: "Ask the stand-in",
  crontab: "@manual",
  mode: "internal",
  modelId: "stand-in",
  prompt: "Save a greeting in hello.txt.",
});

const run = await CAT.agent.task.run(errand.id);
document.querySelector("output")?.replaceChildren(run.result ?? `It failed: ${run.error}`);
await report("answered", run);
