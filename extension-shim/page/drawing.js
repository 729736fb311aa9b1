// Stands in for what a hidden tab lacks: frames, observers, the ends of transitions, prompt timers.
// It runs in the page's own world. Until a work tab's page is first drawn, it only takes notes.
// It works under a strict Content Security Policy too.

(() => {
  const KEY = Symbol.for("catcron.draw");
  const isHidden = Reflect.getOwnPropertyDescriptor(Document.prototype, "hidden")?.get;
  if (KEY in window || !isHidden?.call(document)) return;

  // A timer that is longer, or later in a chain of them, is no answer to the last action.
  const SHORT_MS = 700;
  const SHORT_CHAIN = 3;
  const HEARING_MS = 100;
  // A list that loads more whenever its end is seen would otherwise never stop.
  const FAR_SIGHT_MS = 1000;
  const native = { setTimeout, clearTimeout, requestAnimationFrame, cancelAnimationFrame };
  const now = performance.now.bind(performance);
  /** @type {Map<number, {due: number, run: () => void, isShort: boolean}>} */
  const timers = new Map();
  /** @type {Map<number, FrameRequestCallback>} */
  const frames = new Map();
  /** For each observer, what it watches and last heard of that. @type {Map<any, Map<Element, unknown>>} */
  const observed = new Map();
  /** @type {WeakMap<object, Function>} */
  const callbacks = new WeakMap();
  /** @type {{until: number}[]} */
  let requests = [];
  let [chain, farSightAt, isWorkTab] = [0, 0, false];

  /** @param {() => void} work */
  function guarded(work) {
    try {
      work();
    } catch (error) {
      reportError(error);
    }
  }

  Object.assign(window, {
    setTimeout(/** @type {any} */ handler, delay = 0, /** @type {unknown[]} */ ...args) {
      if (typeof handler !== "function") return native.setTimeout.call(window, handler, delay);
      const place = chain + 1;
      function run() {
        timers.delete(id);
        chain = place;
        guarded(() => handler.apply(window, args));
        // What it goes on to after an `await` is of the same chain.
        queueMicrotask(() => queueMicrotask(() => (chain = 0)));
      }
      const id = native.setTimeout.call(window, run, delay);
      const isShort = delay <= SHORT_MS && place <= SHORT_CHAIN;
      timers.set(id, { due: now() + (Number(delay) || 0), run, isShort });
      return id;
    },
    requestAnimationFrame(/** @type {FrameRequestCallback} */ callback) {
      const id = native.requestAnimationFrame.call(window, (time) => {
        frames.delete(id);
        callback(time);
      });
      frames.set(id, callback);
      return id;
    },
    cancelAnimationFrame(/** @type {number} */ id) {
      frames.delete(Number(id));
      native.cancelAnimationFrame.call(window, id);
    },
  });
  // Either of these clears a timer of either kind.
  window.clearTimeout = window.clearInterval = (id) => {
    timers.delete(Number(id));
    native.clearTimeout.call(window, id);
  };

  for (const name of ["IntersectionObserver", "ResizeObserver"]) {
    const Observer = class extends Reflect.get(window, name) {
      constructor(/** @type {Function} */ callback, /** @type {object} */ options) {
        super(callback, options);
        callbacks.set(this, callback);
      }
      observe(/** @type {Element} */ element, /** @type {object} */ options) {
        super.observe(element, options);
        observed.set(this, (observed.get(this) ?? new Map()).set(element, undefined));
      }
      unobserve(/** @type {Element} */ element) {
        super.unobserve(element);
        observed.get(this)?.delete(element);
      }
      disconnect() {
        super.disconnect();
        observed.delete(this);
      }
    };
    Reflect.set(window, name, Observer);
  }

  /** @param {Element} target @param {boolean} seesFar */
  function sighting(target, seesFar) {
    const box = target.getBoundingClientRect();
    const isIntersecting = target.checkVisibility();
    if (isIntersecting && box.top > innerHeight && !seesFar) return;
    const rootBounds = new DOMRect(0, 0, innerWidth, innerHeight);
    const boxes = { boundingClientRect: box, intersectionRect: box, rootBounds };
    const entry = { isIntersecting, intersectionRatio: Number(isIntersecting), time: now() };
    return { state: isIntersecting, entry: { target, ...entry, ...boxes } };
  }

  /** @param {Element} target */
  function sizing(target) {
    const { width, height } = target.getBoundingClientRect();
    const size = [{ inlineSize: width, blockSize: height }];
    const sizes = { borderBoxSize: size, contentBoxSize: size, devicePixelContentBoxSize: size };
    const contentRect = new DOMRect(0, 0, width, height);
    return { state: `${width} ${height}`, entry: { target, contentRect, ...sizes } };
  }

  function tellObservers() {
    const seesFar = now() - farSightAt >= FAR_SIGHT_MS;
    if (seesFar) farSightAt = now();
    for (const [observer, targets] of [...observed]) {
      const entries = [...targets].flatMap(([target, before]) => {
        const seen = "rootMargin" in observer ? sighting(target, seesFar) : sizing(target);
        if (!seen || seen.state === before) return [];
        targets.set(target, seen.state);
        return [seen.entry];
      });
      if (entries.length) guarded(() => callbacks.get(observer)?.call(observer, entries, observer));
    }
  }

  function endAnimations() {
    for (const each of /** @type {any[]} */ (document.getAnimations())) {
      const { endTime } = each.effect?.getComputedTiming() ?? {};
      // A long one is a countdown, such as that of a message which must stay to be read.
      if (each.playState !== "running" || !(endTime <= 2 * SHORT_MS)) continue;
      each.finish();
      const { transitionProperty: propertyName, animationName } = each;
      const facts = { bubbles: true, propertyName, animationName };
      if (propertyName)
        each.effect.target.dispatchEvent(new TransitionEvent("transitionend", facts));
      if (animationName)
        each.effect.target.dispatchEvent(new AnimationEvent("animationend", facts));
    }
  }

  /** The page counts as busy for a moment, or until just after the call that this gives. */
  function noteRequest() {
    const request = { until: now() + SHORT_MS };
    requests = [...requests.filter((each) => each.until > now()), request];
    return () => {
      request.until = Math.min(request.until, now() + HEARING_MS);
    };
  }

  /** Many pages put off their requests while they are hidden. */
  function seemShown() {
    isWorkTab = true;
    for (const [name, value] of Object.entries({ hidden: false, visibilityState: "visible" })) {
      Reflect.defineProperty(document, name, { value, configurable: true });
    }
    document.dispatchEvent(new Event("visibilitychange"));
    // The extension hears of a request or a navigation only a moment later.
    const { fetch } = window;
    const { send } = XMLHttpRequest.prototype;
    window.fetch = (...args) => {
      const reply = fetch(...args);
      const end = noteRequest();
      reply.then(end, end);
      return reply;
    };
    XMLHttpRequest.prototype.send = function (body) {
      this.addEventListener("loadend", noteRequest(), { once: true });
      send.call(this, body);
    };
    Reflect.get(window, "navigation")?.addEventListener("navigate", (/** @type {any} */ event) => {
      if (!event.destination.sameDocument) noteRequest();
    });
  }

  async function draw() {
    if (!isHidden?.call(document)) return false;
    if (!isWorkTab) seemShown();
    for (const [id, { due, run }] of [...timers].sort(([, a], [, b]) => a.due - b.due)) {
      if (due > now() || !timers.has(id)) continue;
      native.clearTimeout.call(window, id);
      run();
      await nextTask();
    }
    // Pages often wait for two frames, to be sure of one.
    for (let round = 0; round < 3 && frames.size; round++) {
      chain = SHORT_CHAIN;
      for (const [id, callback] of [...frames]) {
        if (!frames.has(id)) continue;
        cancelAnimationFrame(id);
        guarded(() => callback(now()));
      }
      chain = 0;
      await nextTask();
    }
    tellObservers();
    endAnimations();
    await nextTask();
    const isAsking = requests.some((each) => each.until > now());
    return isAsking || [...timers.values()].some((timer) => timer.isShort);
  }

  function nextTask() {
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(null);
    return new Promise((resolve) => (port1.onmessage = resolve)).then(() => port1.close());
  }

  Reflect.defineProperty(window, KEY, { value: draw });
})();
