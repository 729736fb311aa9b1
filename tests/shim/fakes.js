// A clock that tests move, and as much of the browser as the tested modules touch.

import { mock } from "node:test";

// Browsers have this, and Node 20 does not.
Promise.try ??= (work) => new Promise((resolve) => resolve(work()));

export function startClock() {
  mock.timers.reset();
  mock.timers.enable({ apis: ["setTimeout", "Date"] });
}

/** Let this much time pass, and all that it sets off. */
export async function pass(ms) {
  const STEP_MS = 10;
  for (let left = ms; left > 0; left -= STEP_MS) {
    await new Promise(setImmediate);
    mock.timers.tick(STEP_MS);
  }
  await new Promise(setImmediate);
}

export class FakeEvent {
  listeners = new Set();

  addListener(listener) {
    this.listeners.add(listener);
  }

  removeListener(listener) {
    this.listeners.delete(listener);
  }

  fire(details) {
    for (const listener of this.listeners) listener(details);
  }
}
