/**
 * A script's listeners. Their ids are ours, so they last while the host's come and go.
 * @param {Channel} channel
 */
function catcronListeners(channel) {
  /** @typedef {{taskId: string, callback: (trigger: object) => unknown, hostId?: number}} Listener */
  /** @type {Map<number, Listener>} */
  const listeners = new Map();
  let lastId = 0;

  /** @param {string} taskId */
  const listeningTo = (taskId) => [...listeners.values()].filter((one) => one.taskId === taskId);

  /** @param {Listener} listener */
  async function subscribe(listener) {
    listener.hostId = await channel.call("task.addListener", { id: listener.taskId });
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

  /**
   * @param {number} offer
   * @param {{taskId: string}} trigger
   */
  async function run(offer, trigger) {
    const called = listeningTo(trigger.taskId).map(async ({ callback }) =>
      callback({ ...trigger }),
    );
    const failures = (await Promise.allSettled(called)).filter((one) => one.status === "rejected");
    for (const { reason } of failures) console.error(reason);
    let error = called.length ? undefined : "the listener was removed as the trigger arrived";
    if (failures.length) error = catcronDescribe(failures[0].reason);
    channel.post({ type: "done", offer, error });
  }

  channel.subscribe((message) => {
    if (message.type === "rejoin") rejoin();
    if (message.type === "run") run(message.offer, message.trigger);
    if (message.type === "offer") {
      const type = listeningTo(message.taskId).length ? "claim" : "decline";
      channel.post({ type, offer: message.offer });
    }
  });

  return {
    /**
     * @param {string} taskId
     * @param {Listener["callback"]} callback
     */
    async add(taskId, callback) {
      if (typeof callback !== "function") {
        throw catcronError("invalidParams", "callback: expected a function");
      }
      const id = ++lastId;
      const listener = { taskId, callback };
      listeners.set(id, listener);
      await subscribe(listener).catch((error) => {
        // With no host for now, the listener stands, and joins when the host is back.
        if (error.code === "disconnected") return;
        listeners.delete(id);
        throw error;
      });
      return id;
    },

    /** @param {number | Promise<number>} listenerId */
    async remove(listenerId) {
      const id = typeof listenerId === "number" ? listenerId : await listenerId;
      const listener = listeners.get(id);
      listeners.delete(id);
      if (listener) await unsubscribe(listener);
    },
  };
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
