// ==UserScript==
// @name         Morning digest
// @namespace    catcron-examples
// @description  Each weekday, a model searches for news on your topics and files a short digest.
// @background
// @grant        CAT.agent.task
// ==/UserScript==

const TOPICS = ["web browsers", "the Python language", "home batteries"];

await CAT.agent.task.create({
  // With a key, editing this script changes the one task and keeps its history.
  key: "digest",
  name: "Morning digest",
  crontab: "30 7 * * mon-fri",
  mode: "internal",
  prompt: `Search for what has happened since your last digest in: ${TOPICS.join("; ")}.
    Leave out what you have already reported. Write at most five items, each of two sentences and
    a link. Save them to OPFS as digests/YYYY-MM-DD.md, and answer with the headlines only.`,
  skills: ["web-search"],
  dailyTokenLimit: 200_000,
  notify: true,
});
