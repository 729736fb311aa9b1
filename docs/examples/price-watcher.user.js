// ==UserScript==
// @name         Price watcher
// @namespace    catcron-examples
// @description  Checks prices every three hours, logs them, and tells you of a new low. No model.
// @background
// @grant        CAT.agent.task
// @grant        CAT.agent.dom
// @grant        CAT.agent.opfs
// @grant        GM_getValue
// @grant        GM_setValue
// @grant        GM_notification
// ==/UserScript==

// `decimalMark` is what the shop puts before the cents: "." in $1,299.50 and "," in 1.299,50 €.
const PRODUCTS = [
  { name: "Kettle", url: "https://shop.example.com/kettle", selector: ".price", decimalMark: "." },
];

/** @typedef {(typeof PRODUCTS)[number]} Product */

/** @param {Product} product */
async function readPrice({ url, selector, decimalMark }) {
  await CAT.agent.dom.navigate(url);
  const { element } = await CAT.agent.dom.waitFor(selector);
  const figure = element?.text.match(/\d[\d.,\s]*/)?.[0];
  // Throwing marks the run as failed, so a redesigned shop does not go unnoticed.
  if (!figure) throw new Error(`There is no price in ${selector} at ${url}`);
  const [whole, cents = ""] = figure.split(decimalMark).map((part) => part.replace(/\D/g, ""));
  return Number(`${whole}.${cents}`);
}

/** @param {Product} product */
async function check(product) {
  const price = await readPrice(product);
  const path = `${product.name}.csv`;
  const { content } = await CAT.agent.opfs.read(path).catch((error) => {
    if (error.code !== "notFound") throw error;
    return { content: "time,price\n" };
  });
  await CAT.agent.opfs.write(path, `${content}${new Date().toISOString()},${price}\n`);

  const lowest = await GM.getValue(product.url, Infinity);
  if (price >= lowest) return;
  await GM.setValue(product.url, price);
  if (lowest !== Infinity)
    await GM.notification(`Now ${price}, down from ${lowest}.`, product.name);
}

await Promise.all(
  PRODUCTS.map(async (product) => {
    const { name, url } = product;
    const task = await CAT.agent.task.create({
      key: url,
      name,
      crontab: "0 */3 * * *",
      mode: "event",
    });
    await CAT.agent.task.addListener(task.id, () => check(product));
  }),
);
