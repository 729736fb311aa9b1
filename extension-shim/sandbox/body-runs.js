/**
 * The runs of a `@crontab` body. Each begins by ending what the last one left going, and ends
 * when nothing is left that could settle its promise.
 * @param {Channel} channel Its calls are counted from now on.
 */
function catcronBodyRuns(channel) {
  const IDLE_MS = 3000;
  const NEVER_SETTLED =
    "The script stopped working, with no error, but never settled the promise that it returned.";
  /** What is under way, and how to end each. @type {Map<unknown, () => unknown>} */
  const going = new Map();
  /** What only listens. @type {Array<() => unknown>} */
  const listening = [];
  let lastActive = 0;
  /** @type {unknown} */
  let uncaught;

  /** @param {unknown} key */
  function finish(key) {
    if (going.delete(key)) lastActive = performance.now();
  }

  /** @template T @param {Promise<T>} work @param {() => unknown} end */
  function track(work, end = () => {}) {
    going.set(work, end);
    work.finally(() => finish(work)).catch(() => {});
    return work;
  }

  const { call } = channel;
  /** @type {Record<string, string>} */
  const endings = { "request.send": "request.abort", "socket.next": "socket.close" };
  channel.call = (method, /** @type {any} */ params) =>
    track(call(method, params), () => endings[method] && call(endings[method], { id: params.id }));

  /** @param {any} holder @param {string} name @param {(original: any) => unknown} wrap */
  function replace(holder, name, wrap) {
    if (holder?.[name]) holder[name] = wrap(holder[name].bind(holder));
  }

  function watchTimers() {
    for (const name of ["setTimeout", "setInterval"]) {
      replace(
        globalThis,
        name,
        (start) =>
          (/** @type {any} */ callback, /** @type {any[]} */ ...rest) => {
            const fire = (/** @type {unknown[]} */ ...args) => {
              if (name === "setTimeout") finish(id);
              return callback(...args);
            };
            const id = start(typeof callback === "function" ? fire : callback, ...rest);
            if (typeof callback === "function") going.set(id, () => clearTimeout(id));
            return id;
          },
      );
      replace(globalThis, name.replace("set", "clear"), (clear) => (/** @type {number} */ id) => {
        finish(id);
        clear(id);
      });
    }
  }

  function watchRequests() {
    replace(
      globalThis,
      "fetch",
      (send) =>
        (/** @type {unknown[]} */ ...args) =>
          track(send(...args)),
    );
    const { send } = XMLHttpRequest.prototype;
    XMLHttpRequest.prototype.send = function (body) {
      going.set(this, () => this.abort());
      this.addEventListener("loadend", () => finish(this));
      send.call(this, body);
    };
  }

  /** @param {any} holder @param {string} name @param {(id: any) => unknown} remove */
  function watchListeners(holder, name, remove) {
    replace(holder, name, (add) => (/** @type {unknown[]} */ ...args) => {
      const id = add(...args);
      listening.push(() => (id instanceof Promise ? id.then(remove) : remove(id)));
      return id;
    });
  }

  /** @param {() => boolean} isSettled */
  async function idleness(isSettled) {
    while (!isSettled() && (going.size || performance.now() - lastActive < IDLE_MS)) {
      await new Promise((resolve) => catcronLater(resolve, IDLE_MS / 6));
    }
    if (uncaught && !isSettled()) throw uncaught;
    return NEVER_SETTLED;
  }

  return {
    /** An error that nothing caught may be why the promise is never settled. @param {unknown} error */
    noteError(error) {
      uncaught ??= error;
    },

    /** Call it once the script's globals are in place. @param {() => unknown} body */
    of(body) {
      /** @type {any} */
      const { GM, CAT } = globalThis;
      watchTimers();
      watchRequests();
      watchListeners(globalThis, "GM_addValueChangeListener", GM.removeValueChangeListener);
      watchListeners(GM, "addValueChangeListener", GM.removeValueChangeListener);
      for (const name of ["addListener", "addResultListener"]) {
        watchListeners(CAT?.agent.task, name, CAT?.agent.task?.removeListener);
      }
      addEventListener("unhandledrejection", ({ reason }) => this.noteError(reason));
      const given = new Set(Object.keys(globalThis));
      return () => {
        for (const end of [...going.values(), ...listening.splice(0)])
          Promise.try(end).catch(() => {});
        for (const name of Object.keys(globalThis)) {
          if (!given.has(name)) Reflect.deleteProperty(globalThis, name);
        }
        [lastActive, uncaught] = [performance.now(), undefined];
        let isSettled = false;
        const outcome = Promise.try(body).finally(() => (isSettled = true));
        return Promise.race([outcome, idleness(() => isSettled)]);
      };
    },
  };
}
