import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { FakeEvent, pass, startClock } from "./fakes.js";

const TAB = 7;
const EVENTS = [
  "onBeforeRequest",
  "onSendHeaders",
  "onResponseStarted",
  "onCompleted",
  "onErrorOccurred",
];
const webRequest = Object.fromEntries(EVENTS.map((name) => [name, new FakeEvent()]));
let page;
globalThis.chrome = {
  webRequest,
  tabs: { get: async () => ({ url: "https://shop.test/" }), onRemoved: new FakeEvent() },
  scripting: { executeScript: async () => [{ result: page }] },
};
const { followRequests, settle } = await import("../../extension-shim/background/tabs/settle.js");

beforeEach(() => {
  startClock();
  page = { digest: 1 };
  followRequests(TAB, () => {});
});

/** The time at which the page counts as settled. `meanwhile` is called with each tenth second. */
async function settledAt(meanwhile = () => {}) {
  let end;
  const settling = settle({ tabId: TAB, selector: "p", ignore: [], timeout: 20_000 });
  const stop = () => {
    end = Date.now();
  };
  settling.then(stop, stop);
  while (end === undefined) {
    meanwhile(Date.now());
    await pass(100);
  }
  await settling;
  return end;
}

function request(event, requestId, more = {}) {
  webRequest[event].fire({ requestId, url: "https://shop.test/api", ...more });
}

test("a page that asks for nothing and holds still is settled after a short quiet", async () => {
  assert.equal(await settledAt(), 1400);
});

test("a slow request is waited for, and so is the text that follows it", async () => {
  request("onBeforeRequest", "price");
  const end = await settledAt((now) => {
    if (now === 12_000) request("onCompleted", "price");
    if (now === 12_900) page = { digest: 2 };
  });
  assert.equal(end, 14_400);
});

test("text that never holds still is given up on", async () => {
  assert.equal(await settledAt((now) => Object.assign(page, { digest: now })), 8000);
});

test("an element that never comes is given up on", async () => {
  page = { failure: { code: "notFound", message: "nothing matches" } };
  assert.equal(await settledAt(), 8000);
});

test("a request that never ends is waited for only until the time-out", async () => {
  request("onBeforeRequest", "stuck");
  assert.equal(await settledAt(), 20_000);
});

test("a stream of events is not waited for", async () => {
  request("onBeforeRequest", "live");
  request("onResponseStarted", "live", {
    responseHeaders: [{ name: "Content-Type", value: "text/event-stream" }],
  });
  assert.equal(await settledAt(), 1400);
});

test("an address that is asked for again and again is waited for only at the start", async () => {
  const end = await settledAt((now) => {
    request("onCompleted", now - 100);
    request("onBeforeRequest", now);
  });
  assert.equal(end, 9400);
});

test("a selector that is not valid fails at once", async () => {
  page = { failure: { code: "invalidParams", message: "selector: bad" } };
  await assert.rejects(settledAt(), { code: "invalidParams" });
  assert.equal(Date.now(), 100);
});

test("a page that leaves for a host it may not visit is a refusal", async () => {
  const blocked = { type: "main_frame", url: "https://bank.test/", error: "ERR_BLOCKED_BY_CLIENT" };
  const settling = settledAt((now) => now === 500 && request("onErrorOccurred", "away", blocked));
  await assert.rejects(settling, { code: "forbidden", message: /bank\.test/ });
});

test("a request for data counts as failed until the same address answers well", async () => {
  const traffic = { type: "xmlhttprequest", statusCode: 503 };
  request("onCompleted", 1, traffic);
  request("onCompleted", 2, { ...traffic, url: "https://shop.test/seats" });
  request("onCompleted", 3, { ...traffic, statusCode: 200 });
  request("onErrorOccurred", 4, { type: "xmlhttprequest", error: "net::ERR_ABORTED" });
  const settling = settle({ tabId: TAB, selector: "p", ignore: [], timeout: 20_000 });
  await settledAt();
  assert.deepEqual((await settling).failures, [{ url: "https://shop.test/seats", status: 503 }]);
});

test("a tab that has closed leaves no listener", () => {
  followRequests(TAB, () => {});
  chrome.tabs.onRemoved.fire(TAB);
  for (const event of Object.values(webRequest)) assert.equal(event.listeners.size, 0);
});
