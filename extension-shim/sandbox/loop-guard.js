/**
 * Firefox: the check that the host has put into each of the script's loops. Once the script has
 * held the thread for too long, all of its loops throw.
 * @param {() => void} onStuck
 */
// biome-ignore lint/correctness/noUnusedVariables: frame.js calls it.
function catcronLoopGuard(onStuck) {
  const LIMIT_MS = 15_000;
  // A longer gap between two looks at the clock is taken for sleep, or a stalled machine.
  const LONGEST_GAP_MS = 1000;
  const ROUNDS_BETWEEN_LOOKS = 64;
  const now = performance.now.bind(performance);
  const { port1, port2 } = new MessageChannel();
  let roundsLeft = 0;
  let heldMs = 0;
  /** @type {number | undefined} */
  let lastLook;

  // This message arrives only once the thread has been let go.
  port1.onmessage = () => {
    lastLook = undefined;
    if (heldMs <= LIMIT_MS) heldMs = 0;
  };

  return function guard() {
    if (roundsLeft-- > 0) return;
    if (heldMs <= LIMIT_MS) {
      const time = now();
      if (lastLook === undefined) port2.postMessage(null);
      else heldMs += Math.min(time - lastLook, LONGEST_GAP_MS);
      lastLook = time;
      if (heldMs <= LIMIT_MS) {
        roundsLeft = ROUNDS_BETWEEN_LOOKS;
        return;
      }
      onStuck();
    }
    throw new Error("catcron stopped this loop");
  };
}
