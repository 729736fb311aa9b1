// ==UserScript==
// @name         Check in by the button
// @description  Presses the site's check-in button each morning, with your login, in a background tab.
// @background
// @grant        CAT.agent.task
// @grant        CAT.agent.dom
// ==/UserScript==

const { task, dom } = CAT.agent;
const when = { crontab: "0 9 * * *", jitterSeconds: 1800, retry: { times: 3 } };
const { id } = await task.create({ name: "Check in", mode: "event", notify: true, ...when });

await task.addListener(id, async () => {
  const { status } = await dom.navigate("https://forum.example.com/daily");
  if (status && status >= 400) throw new Error(`The site answered HTTP ${status}.`);
  const { element } = await dom.waitFor("#check-in, .checked-in");
  if (!element) throw new Error("There is no check-in button. Are you logged in?");
  if (element.tag === "button") await dom.click("#check-in");
  const { element: receipt } = await dom.waitFor(".checked-in");
  if (!receipt) throw new Error("The site did not confirm the check-in.");
  return receipt.text;
});
