// ==UserScript==
// @name         News to my phone
// @namespace    catcron-examples
// @description  Each morning, sends what is new to two channels. On a day with no news it is silent.
// @background
// @grant        CAT.agent.task
// ==/UserScript==

// First: `catcron channel add phone` and `catcron channel add notes --folder ~/Notes/catcron`.
await CAT.agent.task.create({
  key: "news",
  name: "Battery news",
  crontab: "0 8 * * *",
  mode: "internal",
  prompt: "Search for news on home batteries since your last digest. Give up to five, with links.",
  skills: ["web-search"],
  notifyOn: "news",
  deliver: ["phone", "notes"],
});
