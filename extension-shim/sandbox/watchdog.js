/** Noticing that the frames' thread has stopped, and which script stopped it. */

const TICK_MS = 2000;
// Ticks and not time, since none pass while the machine sleeps or stalls.
const SILENT_TICKS = 8;

export class Watchdog {
  /** @type {Map<MessagePort, {injection: Host.Injection, hasThread: boolean}>} */
  #frames = new Map();
  #silentTicks = 0;
  #onStuck;

  /** @param {(culprit: Host.Injection | undefined, isThreadLost: boolean) => void} onStuck */
  constructor(onStuck) {
    this.#onStuck = onStuck;
    setInterval(() => this.#tick(), TICK_MS);
  }

  /**
   * @param {Host.Injection} injection
   * @returns {{theirs: MessagePort, stop: () => void}} The frame answers on `theirs`.
   */
  watch(injection) {
    const { port1: ours, port2: theirs } = new MessageChannel();
    const frame = { injection, hasThread: false };
    this.#frames.set(ours, frame);
    ours.onmessage = ({ data }) => {
      this.#silentTicks = 0;
      frame.hasThread = data === "took";
      // A loop that was stopped from within.
      if (data === "stuck") this.#onStuck(injection, false);
    };
    const stop = () => {
      this.#frames.delete(ours);
      ours.close();
    };
    return { theirs, stop };
  }

  #tick() {
    if (!this.#frames.size) this.#silentTicks = 0;
    for (const port of this.#frames.keys()) port.postMessage(null);
    if (++this.#silentTicks <= SILENT_TICKS) return;
    this.#silentTicks = 0;
    const holders = [...this.#frames.values()].filter(({ hasThread }) => hasThread);
    this.#onStuck(holders.length === 1 ? holders[0].injection : undefined, true);
  }
}
