// Keeping a view current.

import { complain } from "./feedback.js";
import { announceChange, events, HostError } from "./host.js";

// "In 5 minutes" goes stale with nothing stored changing.
const CLOCK_MS = 20_000;

/**
 * Call `refresh` now and after each change, until `signal` ends. A hidden tab asks for nothing.
 * @param {() => Promise<void>} refresh
 * @param {AbortSignal} [signal]
 * @returns a function that asks for one more call
 */
export function live(refresh, signal) {
  const again = oneAtATime(async () => {
    if (signal?.aborted) return;
    try {
      await refresh();
    } catch (error) {
      // A lost host has a banner of its own.
      if (!(error instanceof HostError && error.code === "disconnected")) complain(error);
    }
  });
  events.addEventListener("changed", () => document.hidden || again(), { signal });
  again();
  return again;
}

/**
 * Calls that come while `work` is busy collapse into one after it, so no answer overtakes another.
 * @param {() => Promise<void>} work
 */
export function oneAtATime(work) {
  let busy = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    try {
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      busy = false;
    }
  };
}

/**
 * For a part of a form that asks the engine as the user types: it asks only about new values.
 * @template Values
 * @param {() => Values} read @param {(values: Values) => Promise<void>} work
 */
export function whenChanged(read, work) {
  let asked = "";
  return oneAtATime(async () => {
    const values = read();
    if (JSON.stringify(values) === asked) return;
    asked = JSON.stringify(values);
    await work(values);
  });
}

setInterval(announceChange, CLOCK_MS);
document.addEventListener("visibilitychange", announceChange);
