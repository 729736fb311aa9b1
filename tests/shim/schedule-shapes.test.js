import assert from "node:assert/strict";
import { test } from "node:test";
import { crontabOf, shapeOf } from "../../extension-shim/ui/tasks/schedule-shapes.js";

const REWRITTEN = [
  ["@manual", "manual", "@manual"],
  ["@at 2099-01-05 15:00:30", "once", "@at 2099-01-05T15:00:30"],
  ["@every 1h30m", "every", "@every 90m"],
  ["@every 48 hours", "every", "@every 2d"],
  ["*/15 * * * *", "every", "*/15 * * * *"],
  ["@hourly", "every", "0 */1 * * *"],
  ["30 7 * * MON-fri", "days", "30 7 * * 1-5"],
  ["0 9 * * fri-mon", "days", "0 9 * * 0,1,5,6"],
  ["０ ９ ? * 7", "days", "0 9 * * 0"],
  ["@daily", "days", "0 0 * * *"],
  ["0 9 l * *", "monthly", "0 9 L * *"],
  ["0 9 * * 5L", "monthly", "0 9 * * 5L"],
  ["0 9 * * sun#2", "monthly", "0 9 * * 0#2"],
];

for (const [crontab, kind, written] of REWRITTEN) {
  test(`${crontab} is shown as “${kind}”, and written as ${written}`, () => {
    const shape = shapeOf(crontab);
    assert.deepEqual([shape.kind, crontabOf(shape)], [kind, written]);
  });
}

test("a schedule that the form's words would change stays cron", () => {
  const odd = ["*/45 * * * *", "0 9 1 * mon", "0 9 * 1 *", "0 * * * * *", "@at 2099-01-05T15:00Z"];
  for (const crontab of odd) assert.deepEqual(shapeOf(crontab), { kind: "cron" }, crontab);
});

test("an interval stays on the clock only while it divides the hour", () => {
  const shape = shapeOf("*/15 * * * *");
  assert.equal(crontabOf({ ...shape, amount: "20" }), "*/20 * * * *");
  assert.equal(crontabOf({ ...shape, amount: "25" }), "@every 25m");
});

test("a schedule with a part missing is empty", () => {
  assert.equal(crontabOf({ kind: "once", at: "" }), "");
  assert.equal(crontabOf({ kind: "every", amount: "", unit: "h" }), "");
  assert.equal(crontabOf({ kind: "days", time: "09:00", days: [] }), "");
  assert.equal(crontabOf({ kind: "monthly", time: "", which: "1" }), "");
});
