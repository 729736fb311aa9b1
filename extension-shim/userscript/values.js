/**
 * The value functions, over a copy of the stored values, because they must answer without waiting.
 * @param {Channel} channel
 * @param {Host.Injection} injection
 * @param {(error: unknown) => void} report
 */
function catcronValues(channel, { script, readsValues }, report) {
  /** @type {Map<string, string>} Each value as JSON text. */
  const copy = new Map();
  /** @type {Map<string, Promise<unknown>>} Our writes in flight, which are newer than any news. */
  const writing = new Map();
  /** @type {Map<number, {name: string, callback: (...change: unknown[]) => unknown}>} */
  const listeners = new Map();
  /** @type {PromiseWithResolvers<void>} */
  const loaded = Promise.withResolvers();
  const defaults = new Map(
    script.config?.map((field) => [`${field.group}.${field.name}`, JSON.stringify(field.default)]),
  );
  const KEYRING_RETRY_MS = 5000;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let nextLoad;
  let lastListener = 0;

  /** @param {string | undefined} text @param {unknown} [fallback] */
  const parse = (text, fallback) => (text === undefined ? fallback : JSON.parse(text));

  /**
   * @param {string} name
   * @param {string | null | undefined} stored
   * @param {boolean} remote
   */
  function put(name, stored, remote) {
    const [before, text] = [copy.get(name), stored ?? defaults.get(name)];
    if (text === before) return;
    if (text === undefined) copy.delete(name);
    else copy.set(name, text);
    for (const listener of listeners.values()) {
      if (listener.name !== name) continue;
      const hear = () => listener.callback(name, parse(before), parse(text), remote);
      Promise.resolve().then(hear).catch(report);
    }
  }

  async function load() {
    const stored = new Map(Object.entries(await channel.call("gm.values")));
    for (const name of new Set([...copy.keys(), ...stored.keys()])) {
      if (!writing.has(name)) put(name, stored.get(name), true);
    }
    loaded.resolve();
  }

  /** A load that fails in any other way is tried again when the host is back. */
  function loadWhenUnlocked() {
    clearTimeout(nextLoad);
    load().catch((error) => {
      if (error.code === "keyring") nextLoad = catcronLater(loadWhenUnlocked, KEYRING_RETRY_MS);
    });
  }

  /**
   * Change the copy at once, and change it back if the host refuses.
   * @param {Array<[string, string | null]>} changes
   * @param {string} method
   * @param {object} params
   */
  async function write(changes, method, params) {
    const before = new Map(changes.map(([name]) => [name, copy.get(name)]));
    const call = channel.call(method, params);
    for (const [name, text] of changes) {
      put(name, text, false);
      writing.set(name, call);
    }
    try {
      await call;
    } catch (error) {
      for (const [name, text] of before) if (writing.get(name) === call) put(name, text, false);
      throw error;
    } finally {
      for (const name of before.keys()) if (writing.get(name) === call) writing.delete(name);
    }
  }

  /**
   * The host takes a thousand at a time.
   * @template T
   * @param {T[]} items
   * @param {(part: T[]) => Promise<void>} send
   */
  function inParts(items, send) {
    const parts = Map.groupBy(items, (_, index) => Math.floor(index / 1000));
    return Promise.all([...parts.values()].map(send));
  }

  /** @param {unknown} key @param {unknown} [value] Undefined deletes. */
  async function setValue(key, value) {
    const [name, text] = [String(key), JSON.stringify(value)];
    const method = text ? "gm.setValue" : "gm.deleteValue";
    await write([[name, text ?? null]], method, { name, value: text });
  }

  /** @param {unknown} key @param {unknown} [fallback] */
  const getValue = (key, fallback) => parse(copy.get(String(key)), fallback);

  if (readsValues) {
    channel.subscribe((message) => {
      if (message.type === "rejoin") loadWhenUnlocked();
      if (message.type !== "value" || writing.has(message.name)) return;
      put(message.name, message.value, true);
    });
    channel.on("valuesChanged", ({ values }) => {
      for (const [name, text] of Object.entries(values)) {
        if (!writing.has(name)) put(name, text, true);
      }
    });
  }

  /** @type {GmFunctions} */
  const functions = {
    getValue,
    setValue,
    deleteValue: (name) => setValue(name),
    listValues: () => [...copy.keys()],

    /** @param {string[] | Record<string, unknown> | null} [wanted] Names, or defaults by name. */
    getValues(wanted) {
      const names = wanted ?? [...copy.keys()];
      const pairs = Array.isArray(names) ? names.map((name) => [name]) : Object.entries(names);
      const found = pairs.map(([name, fallback]) => [name, getValue(name, fallback)]);
      return Object.fromEntries(found.filter(([, value]) => value !== undefined));
    },

    async setValues(values) {
      /** @type {Array<[string, string | null]>} */
      const all = Object.entries(values).map(([name, it]) => [name, JSON.stringify(it) ?? null]);
      await inParts(all, (part) =>
        write(part, "gm.setValues", { values: Object.fromEntries(part) }),
      );
    },

    /** @param {unknown[]} keys */
    async deleteValues(keys) {
      await inParts(keys.map(String), (names) =>
        write(
          names.map((name) => [name, null]),
          "gm.deleteValues",
          { names },
        ),
      );
    },

    addValueChangeListener(name, callback) {
      listeners.set(++lastListener, { name: String(name), callback });
      return lastListener;
    },

    removeValueChangeListener: (id) => void listeners.delete(id),
  };

  return { loaded: readsValues ? loaded.promise : undefined, functions };
}
