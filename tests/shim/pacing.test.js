import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { inTurn } from "../../extension-shim/background/scripts/pacing.js";
import { pass, startClock } from "./fakes.js";

beforeEach(startClock);

/** Calls that are answered only when the test says. Gives those that have been sent. */
function flood(script, count) {
  const sent = [];
  for (let number = 0; number < count; number++) {
    inTurn(script, () => new Promise((answer) => sent.push({ number, answer })));
  }
  return sent;
}

test("only 32 of a script's calls are out at once, and each answer lets one more go", async () => {
  const sent = flood("busy", 100);
  assert.equal(sent.length, 32);
  sent[5].answer();
  await pass(0);
  assert.equal(sent.length, 33);
});

test("one script's flood holds up no other script", () => {
  flood("flooding", 1000);
  assert.equal(flood("quiet", 1).length, 1);
});

test("calls that wait long give up their places, and all go in their order", async () => {
  const sent = flood("slow", 200);
  await pass(90);
  assert.equal(sent.length, 32);
  await pass(600);
  assert.deepEqual(
    sent.map(({ number }) => number),
    [...Array(200).keys()],
  );
});

test("each caller gets its own value or error, and a failure frees its place", async () => {
  const failing = Array.from({ length: 32 }, () => inTurn("mixed", () => assert.fail("refused")));
  assert.equal(await inTurn("mixed", () => "taken"), "taken");
  for (const call of failing) await assert.rejects(call, /refused/);
});
