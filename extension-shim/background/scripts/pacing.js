/**
 * Keeps a script's flood of calls waiting here, in order. The browser has one line to the host, and
 * other scripts' triggers would wait behind all that is in it.
 */

const PLACES = 32;
// A call that takes longer is waiting for something else, and no longer fills the line.
const HOLD_MS = 100;

/** @type {Map<string, {waiting: Array<() => void>, next: number, out: number}>} */
const lanes = new Map();

/**
 * @template T
 * @param {string} token The script's.
 * @param {() => T | Promise<T>} send
 * @returns {Promise<T>}
 */
export function inTurn(token, send) {
  const lane = lanes.get(token) ?? { waiting: [], next: 0, out: 0 };
  lanes.set(token, lane);

  function goOn() {
    for (; lane.out < PLACES && lane.next < lane.waiting.length; lane.out++) {
      lane.waiting[lane.next++]();
    }
    // Not `shift`, which is slow on a long array.
    if (lane.next * 2 > lane.waiting.length) {
      lane.waiting = lane.waiting.slice(lane.next);
      lane.next = 0;
    }
    if (!lane.out) lanes.delete(token);
  }

  return new Promise((resolve) => {
    lane.waiting.push(async () => {
      const answer = Promise.try(send);
      resolve(answer);
      await settledOrLate(answer);
      lane.out--;
      goOn();
    });
    goOn();
  });
}

/** @param {Promise<unknown>} answer */
function settledOrLate(answer) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, HOLD_MS);
    answer.then(resolve, resolve).finally(() => clearTimeout(timer));
  });
}
