// The files of this folder run beside a script, where modules cannot be loaded. They are joined
// into one closure for a page, and loaded one by one in a sandbox.

/** For our own timers, which are none of the script's business. @type {typeof setTimeout} */
const catcronLater = setTimeout.bind(globalThis);

/**
 * @param {string} code
 * @param {string} message
 */
function catcronError(code, message) {
  return Object.assign(new Error(message), { code });
}

/**
 * A script's connection to the background, made again whenever it ends.
 * @param {Host.Injection} injection
 * @param {Dial} dial
 */
function catcronChannel({ token, script }, dial) {
  /** @type {Map<number, PromiseWithResolvers<any> & {origin: Error}>} */
  const awaited = new Map();
  /** @type {Array<(message: ToScript) => void>} */
  const subscribers = [];
  /** @type {Line | undefined} */
  let line;
  /** @type {Set<string>} */
  const warnings = new Set();
  const bursts = catcronBursts(send);
  let lastId = 0;
  let retryMs = 0;
  let suspended = false;

  function connect() {
    if (line || suspended) return;
    try {
      line = dial(receive, reconnect);
    } catch {
      return; // The extension was reloaded or removed. Only a reload of the page helps.
    }
    line.post({ type: "open", token, revision: script.revision, probe: new ArrayBuffer(0) });
    receive({ type: "rejoin" });
  }

  function reconnect() {
    hangUp();
    // At once the first time, because a hidden tab's timers may be a minute late.
    if (retryMs) catcronLater(connect, retryMs);
    else queueMicrotask(connect);
    retryMs = Math.min(retryMs * 2 + 100, 10_000);
  }

  /** @param {Call[]} calls */
  function send(calls) {
    try {
      line?.post(calls.length > 1 ? { type: "calls", calls } : { type: "call", ...calls[0] });
    } catch (error) {
      for (const { id } of calls) refuse(id, catcronError("invalidParams", catcronDescribe(error)));
    }
  }

  function hangUp() {
    bursts.flush();
    line?.close();
    line = undefined;
    for (const id of awaited.keys()) refuse(id, disconnected());
  }

  /**
   * The error gets the stack of the call, which has the script's own line.
   * @param {number} id @param {Error} error
   */
  function refuse(id, error) {
    const reply = awaited.get(id);
    reply?.reject(Object.assign(error, { stack: `${error}\n${reply.origin.stack}` }));
    awaited.delete(id);
  }

  function disconnected() {
    return catcronError("disconnected", "the connection to the catcron extension was lost");
  }

  /** @param {ToScript} message */
  function receive(message) {
    if (message.type !== "reply") {
      for (const subscriber of subscribers) subscriber(message);
      return;
    }
    retryMs = 0;
    const { id, result, error } = message;
    if (error) refuse(id, catcronError(error.code, error.message));
    else awaited.get(id)?.resolve(result);
    awaited.delete(id);
  }

  /**
   * JSON would turn these into null, which means "the default".
   * @param {string} field
   * @param {unknown} value
   */
  function refuseNonJson(field, value) {
    const isOdd = typeof value === "number" && !Number.isFinite(value);
    if (isOdd || ["function", "symbol", "bigint"].includes(typeof value)) {
      throw catcronError(
        "invalidParams",
        `${field}: ${isOdd ? value : typeof value} is not allowed`,
      );
    }
    return value;
  }

  return {
    connect,

    /**
     * @param {string} method
     * @param {unknown} [params]
     * @returns {Promise<any>}
     */
    call(method, params = {}) {
      const reply = Promise.withResolvers();
      connect();
      try {
        if (!line) throw disconnected();
        const json = JSON.stringify(params, refuseNonJson);
        const call = { id: ++lastId, method, params: JSON.parse(json) };
        awaited.set(call.id, { ...reply, origin: new Error("called") });
        bursts.add(call, json.length);
      } catch (error) {
        const { code, message } = /** @type {Partial<Failure>} */ (error);
        reply.reject(catcronError(code ?? "invalidParams", `${message}`));
      }
      return reply.promise;
    },

    /** @param {FromScript} message */
    post(message) {
      bursts.flush();
      line?.post(message);
    },

    /** @param {(message: ToScript) => void} subscriber */
    subscribe: (subscriber) => void subscribers.push(subscriber),

    /**
     * Hear of one kind of event from the host.
     * @template {PageEvent["name"]} Name
     * @param {Name} name
     * @param {(event: Extract<PageEvent, {name: Name}>) => void} hear
     */
    on(name, hear) {
      subscribers.push((message) => {
        if (message.type !== "event" || message.event.name !== name) return;
        hear(/** @type {Extract<PageEvent, {name: Name}>} */ (message.event));
      });
    },

    /** Say on the script's card that it uses what is not supported. @param {string} message */
    warn(message) {
      if (warnings.has(message) || warnings.size >= 20) return;
      warnings.add(message);
      console.warn(`${script.name}: ${message}`);
      this.call("script.warn", { message }).catch(() => warnings.delete(message));
    },

    suspend() {
      suspended = true;
      hangUp();
    },

    resume() {
      suspended = false;
      connect();
    },
  };
}
