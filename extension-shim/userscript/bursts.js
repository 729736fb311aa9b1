/**
 * Sends a burst of calls as a few messages, since the browser pays for each message and all scripts
 * wait meanwhile. None is held past the end of the code that made it, so leaving the page loses none.
 * @param {(calls: Call[]) => void} send
 */
function catcronBursts(send) {
  // These go at once, even if the script then blocks in `alert`.
  const SENT_ALONE = 16;
  const MAX_CALLS = 250;
  const MAX_CHARACTERS = 250_000;
  /** @type {Call[]} */
  let gathered = [];
  let characters = 0;
  let burstLength = 0;

  function flush() {
    const calls = gathered;
    [gathered, characters] = [[], 0];
    if (calls.length) send(calls);
  }

  function endBurst() {
    burstLength = 0;
    flush();
  }

  return {
    flush,

    /** @param {Call} call @param {number} length Of its parameters, as JSON. */
    add(call, length) {
      if (!burstLength++) queueMicrotask(endBurst);
      if (characters + length > MAX_CHARACTERS) flush();
      gathered.push(call);
      characters += length;
      if (burstLength <= SENT_ALONE || gathered.length >= MAX_CALLS) flush();
    },
  };
}
