// Plays one recording for each line of input and answers each with a line.
import { createInterface } from "node:readline";
import { createRunner, parse, PuppeteerRunnerExtension } from "@puppeteer/replay";
import puppeteer from "puppeteer-core";

const [executablePath, ...args] = process.argv.slice(2);
const browser = await puppeteer.launch({ executablePath, args, headless: true, pipe: true });
console.log("ready");

for await (const line of createInterface({ input: process.stdin })) {
  const recording = parse(JSON.parse(line));
  const start = performance.now();
  const page = await browser.newPage();
  page.on("dialog", (dialog) => dialog.accept());
  let error = null;
  try {
    const extension = new PuppeteerRunnerExtension(browser, page, { timeout: 5000 });
    await (await createRunner(recording, extension)).run();
  } catch (thrown) {
    error = String(thrown);
  }
  const seconds = (performance.now() - start) / 1000;
  // What the last step sent must arrive before the page goes.
  await page.waitForNetworkIdle({ idleTime: 200, timeout: 2000 }).catch(() => {});
  await page.close();
  console.log(JSON.stringify({ error, seconds }));
}
await browser.close();
