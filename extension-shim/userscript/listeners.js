/**
 * A script's listeners. Their ids are ours, so they last while the host's come and go.
 * @param {Channel} channel
 * @param {ReturnType<typeof catcronErrors>} errors
 * @param {ReturnType<typeof catcronLog>} log
 */
function catcronListeners(channel, errors, log) {
  /**
   * @typedef {object} Listener
   * @property {ListenerKind} kind
   * @property {string} taskId
   * @property {(event: object) => unknown} callback
   * @property {number} [hostId]
   */
  /** @type {Map<number, Listener>} */
  const listeners = new Map();
  /** When each task's callbacks began, until they settle. @type {Map<string, number>} */
  const unsettled = new Map();
  /** Those that the host calls without having been told of them. @type {Set<Listener>} */
  const lent = new Set();
  const methods = {
    trigger: "task.addListener",
    result: "task.addResultListener",
    tool: "task.serveTools",
  };
  let lastId = 0;
  // Its run ends what an earlier one has left going, so the two cannot overlap.
  let bodyTaskId = "";

  /** @param {ListenerKind} kind @param {string} taskId */
  const listeningTo = (kind, taskId) =>
    [...listeners.values(), ...lent].filter((one) => one.kind === kind && one.taskId === taskId);

  /** @param {Listener} listener */
  async function subscribe(listener) {
    listener.hostId = await channel.call(methods[listener.kind], { id: listener.taskId });
  }

  /** @param {Listener} listener */
  async function unsubscribe(listener) {
    const listenerId = listener.hostId;
    listener.hostId = undefined;
    // If this fails, the host has forgotten the listener anyway.
    if (listenerId) await channel.call("task.removeListener", { listenerId }).catch(() => {});
  }

  function rejoin() {
    for (const listener of listeners.values()) unsubscribe(listener);
    for (const [id, listener] of listeners) {
      subscribe(listener).catch(({ code }) => code === "notFound" && listeners.delete(id));
    }
  }

  /** @param {Extract<ToScript, {type: "run"}>} message */
  async function run({ offer, kind, event }) {
    const began = performance.now();
    if (kind === "trigger") unsettled.set(event.taskId, began);
    const settled = await Promise.allSettled(
      listeningTo(kind, event.taskId).map(async ({ callback }) => callback({ ...event })),
    );
    if (unsettled.get(event.taskId) === began && kind === "trigger") unsettled.delete(event.taskId);
    const reasons = settled.filter((one) => one.status === "rejected").map((one) => one.reason);
    const values = settled.filter((one) => one.status === "fulfilled").map((one) => one.value);
    // A tool's error is its model's to deal with.
    const tell = { trigger: errors.reportInRun, result: errors.report, tool: console.error }[kind];
    for (const reason of reasons) tell(reason);
    let error = settled.length ? undefined : "the listener was removed as the trigger arrived";
    if (reasons.length) error = catcronDescribe(reasons[0]);
    const retryAt = reasons[0] instanceof CatcronRetryError ? reasons[0].time : undefined;
    const value = catcronReturned(values.find((one) => one !== undefined));
    // Ahead of the answer, so that a run that has ended has all its lines.
    log.flush();
    channel.post({ type: "done", offer, error, value, retryAt });
  }

  /** @param {Extract<ToScript, {type: "offer"}>} message */
  function answerTo({ kind, taskId, overlapMs = 0 }) {
    if (!listeningTo(kind, taskId).length) return "decline";
    const began = taskId === bodyTaskId ? undefined : unsettled.get(taskId);
    return began !== undefined && performance.now() - began < overlapMs ? "overlap" : "claim";
  }

  channel.subscribe((message) => {
    if (message.type === "rejoin") rejoin();
    if (message.type === "run") run(message);
    if (message.type === "offer") channel.post({ type: answerTo(message), offer: message.offer });
  });

  /**
   * @param {ListenerKind} kind
   * @param {string} taskId
   * @param {Listener["callback"]} callback
   */
  async function add(kind, taskId, callback) {
    if (typeof callback !== "function") {
      throw catcronError("invalidParams", "callback: expected a function");
    }
    const id = ++lastId;
    const listener = { kind, taskId, callback };
    listeners.set(id, listener);
    await subscribe(listener).catch((error) => {
      // With no host for now, the listener stands, and joins when the host is back.
      if (error.code === "disconnected") return;
      listeners.delete(id);
      throw error;
    });
    return id;
  }

  return {
    add: add.bind(null, "trigger"),
    /** @param {string} taskId @param {() => unknown} body */
    addBody(taskId, body) {
      bodyTaskId = taskId;
      return add("trigger", taskId, body);
    },
    addForResults: add.bind(null, "result"),
    addForTools: add.bind(null, "tool"),

    /** @param {string} turnId @param {Listener["callback"]} callback */
    lend(turnId, callback) {
      /** @type {Listener} */
      const listener = { kind: "tool", taskId: turnId, callback };
      lent.add(listener);
      return () => void lent.delete(listener);
    },

    /** @param {number | Promise<number>} listenerId */
    async remove(listenerId) {
      const id = typeof listenerId === "number" ? listenerId : await listenerId;
      const listener = listeners.get(id);
      if (!listener || listener.kind === "tool") return;
      listeners.delete(id);
      await unsubscribe(listener);
    },
  };
}

/** `CATRetryError`: a run that fails with one is tried again at the time that it names. */
class CatcronRetryError extends Error {
  name = "CATRetryError";

  /** @param {string} message @param {number | Date} [when] Seconds from now, or a time. */
  constructor(message, when) {
    super(message);
    this.msg = message;
    const time = typeof when === "object" ? Number(when) : Date.now() + 1000 * Number(when);
    this.time = Number.isFinite(time) ? time : Date.now();
  }
}

/**
 * What a callback returned, as JSON text. A value that JSON cannot hold is no value.
 * @param {unknown} value
 */
function catcronReturned(value) {
  try {
    return JSON.stringify(value, (_, part) =>
      typeof part === "string" ? part.toWellFormed() : part,
    );
  } catch {
    return undefined;
  }
}

/**
 * Whatever a script threw, in words.
 * @param {any} thrown
 * @returns {string}
 */
function catcronDescribe(thrown) {
  try {
    const words = thrown?.message || (typeof thrown === "object" ? JSON.stringify(thrown) : thrown);
    return String(words).slice(0, 4000).toWellFormed() || "an empty error";
  } catch {
    return "an error that cannot be shown";
  }
}
