import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { callInPage } from "../../extension-shim/page/inject.js";

/** A page that gives these answers in turn. Gives what was sent to it. */
function pageAnswering(...answers) {
  const sent = [];
  async function executeScript({ files, args }) {
    sent.push(files ?? args[0]);
    return [{ result: files ? undefined : answers.shift() }];
  }
  globalThis.chrome = { scripting: { executeScript } };
  return sent;
}

test("the files are injected only into a page that lacks them", async () => {
  const sent = pageAnswering("bare", { first: true }, { first: false });
  assert.deepEqual(await callInPage(7, "ping"), { first: true });
  assert.deepEqual(await callInPage(7, "ping"), { first: false });
  const [files] = sent.splice(1, 1);
  assert.deepEqual(sent, ["ping", "ping", "ping"]);
  for (const file of files) {
    assert.ok(existsSync(new URL(`../../extension-shim${file}`, import.meta.url)), file);
  }
});

test("a click whose answer is lost is a failure, and is not made again", async () => {
  const sent = pageAnswering(undefined, {});
  await assert.rejects(callInPage(7, "actOn", {}), /could not be read/);
  assert.deepEqual(sent, ["actOn"]);
});

test("a page that is replaced just after the injection is a failure", async () => {
  pageAnswering("bare", "bare");
  await assert.rejects(callInPage(7, "actOn", {}), /could not be read/);
});
