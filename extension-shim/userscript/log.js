/**
 * A script's log. Lines are sent together, and no faster than the host can keep them.
 * @param {Channel} channel
 */
function catcronLog(channel) {
  const LEVELS = /** @type {const} */ (["debug", "log", "info", "warn", "error"]);
  // The host keeps no more beside its note of the rest, and takes no more at once.
  const MOST_WAITING = 999;
  const LINES_A_CALL = 100;
  const LONGEST = 4000;
  // After a burst of sends at once, they are spaced by the gap.
  const BURST = 20;
  const GAP_MS = 500;

  /** The console, without the copy to the log. */
  const print = Object.fromEntries(LEVELS.map((name) => [name, console[name].bind(console)]));
  /** @type {{time: number, level: string, message: string, fromGmLog?: boolean}[]} */
  const waiting = [];
  let dropped = 0;
  let isDue = false;
  let sendAt = Number.NEGATIVE_INFINITY;

  /** Settles when the host has answered. A failure is heard only by a caller that waits. */
  function flush() {
    const calls = [];
    while (waiting.length) {
      const lines = waiting.splice(0, LINES_A_CALL);
      calls.push(channel.call("script.writeLog", { lines, dropped }));
      dropped = 0;
    }
    const written = Promise.all(calls);
    written.catch(() => {});
    return written;
  }

  function flushSoon() {
    if (isDue) return;
    isDue = true;
    const send = () => {
      isDue = false;
      flush();
    };
    const now = performance.now();
    sendAt = Math.max(sendAt, now - BURST * GAP_MS) + GAP_MS;
    if (sendAt > now) catcronLater(send, sendAt - now);
    else queueMicrotask(send);
  }

  /** @param {string} level @param {unknown[]} parts @param {boolean} [fromGmLog] */
  function write(level, parts, fromGmLog) {
    print[level](...parts);
    const message = catcronFormat(parts).slice(0, LONGEST).toWellFormed();
    waiting.push({ time: Date.now(), level: level === "log" ? "info" : level, message, fromGmLog });
    if (waiting.length > MOST_WAITING) {
      waiting.shift();
      dropped++;
    }
    flushSoon();
  }

  return {
    print,
    write,
    flush,

    /** Only for a background script, whose console nobody has open. */
    copyConsole() {
      for (const level of LEVELS) console[level] = (...parts) => write(level, parts);
    },
  };
}

/**
 * The arguments of `console.log`, as one text.
 * @param {unknown[]} parts
 */
function catcronFormat([...parts]) {
  /** @param {any} part */
  const inWords = (part) => {
    try {
      if (typeof part !== "object") return String(part);
      if (part?.stack !== undefined) return `${part.name}: ${part.message}`;
      return JSON.stringify(part instanceof Map || part instanceof Set ? [...part] : part);
    } catch {
      return Object.prototype.toString.call(part);
    }
  };
  if (typeof parts[0] !== "string") return parts.map(inWords).join(" ");
  const first = String(parts.shift()).replace(/%[sdifoOc]/g, (mark) => {
    if (!parts.length) return mark;
    const part = parts.shift();
    return mark === "%c" ? "" : inWords(part);
  });
  return [first, ...parts.map(inWords)].join(" ");
}
