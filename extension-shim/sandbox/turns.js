/**
 * Chromium: tell the keeper when this frame takes the thread that all the frames share, and when
 * it lets go. If the thread stops, the frame that has not let go is the cause.
 * @param {MessagePort} keeper
 * @returns {() => void} Says that this frame's code is about to run.
 */
// biome-ignore lint/correctness/noUnusedVariables: frame.js calls it.
function catcronReportTurns(keeper) {
  const postTask = scheduler.postTask.bind(scheduler);
  let hasThread = false;

  function take() {
    if (hasThread) return;
    hasThread = true;
    keeper.postMessage("took");
    // Ahead of any other frame's next task.
    postTask(letGo, { priority: "user-blocking" });
  }

  function letGo() {
    hasThread = false;
    keeper.postMessage("left");
  }

  /**
   * @param {object} owner
   * @param {string} name
   * @param {(call: Function, self: any, args: any[]) => unknown} apply
   */
  function wrap(owner, name, apply) {
    Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
  }

  // A script's code is entered from a timer, a promise of the browser's, or an event.
  for (const name of ["setTimeout", "setInterval", "requestIdleCallback"]) {
    wrap(window, name, (start, _, [callback, ...rest]) => {
      if (typeof callback !== "function") return start(callback, ...rest);
      /** @param {unknown[]} args */
      function enter(...args) {
        take();
        callback(...args);
      }
      return start(enter, ...rest);
    });
  }

  /** @type {Parameters<typeof wrap>[2]} */
  function takeOnSettling(call, self, args) {
    const result = Reflect.apply(call, self, args);
    // A new promise, so that a rejection which the script ignores is still reported.
    return result instanceof Promise ? result.finally(take) : result;
  }
  for (const name of ["fetch", "createImageBitmap"]) wrap(window, name, takeOnSettling);
  for (const kind of [Response, Blob, ReadableStreamDefaultReader, self.SubtleCrypto]) {
    const members = Object.getOwnPropertyDescriptors(kind?.prototype ?? {});
    for (const [name, { value }] of Object.entries(members)) {
      const isMethod = typeof value === "function" && name !== "constructor";
      if (isMethod) wrap(kind.prototype, name, takeOnSettling);
    }
  }

  for (const name of ["XMLHttpRequest", "WebSocket", "EventSource", "FileReader"]) {
    /** @type {ProxyHandler<any>["construct"]} */
    const construct = (kind, args, subclass) => {
      const target = Reflect.construct(kind, args, subclass);
      for (const key in target)
        if (key.startsWith("on")) target.addEventListener(key.slice(2), take);
      return target;
    };
    Reflect.set(window, name, new Proxy(Reflect.get(window, name), { construct }));
  }
  return take;
}
