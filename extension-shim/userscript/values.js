/**
 * A copy of the script's stored values, because `GM_getValue` must answer without waiting.
 * @param {Channel} channel
 * @param {boolean} mayRead
 */
function catcronValues(channel, mayRead) {
  /** @type {Map<string, string>} Each value as JSON text. */
  const copy = new Map();
  /** @type {Map<string, Promise<unknown>>} Our writes in flight, which are newer than any news. */
  const writing = new Map();
  /** @type {PromiseWithResolvers<void>} */
  const loaded = Promise.withResolvers();

  /**
   * @param {string} name
   * @param {string | null | undefined} text
   */
  function put(name, text) {
    if (typeof text === "string") copy.set(name, text);
    else copy.delete(name);
  }

  async function load() {
    const stored = new Map(Object.entries(await channel.call("gm.values")));
    for (const name of new Set([...copy.keys(), ...stored.keys()])) {
      if (!writing.has(name)) put(name, stored.get(name));
    }
    loaded.resolve();
  }

  /**
   * @param {unknown} key
   * @param {unknown} [value] Undefined deletes.
   */
  async function set(key, value) {
    const name = String(key);
    const [before, text] = [copy.get(name), JSON.stringify(value)];
    put(name, text);
    const write = channel.call(text ? "gm.setValue" : "gm.deleteValue", { name, value: text });
    writing.set(name, write);
    try {
      await write;
    } catch (error) {
      if (writing.get(name) === write) put(name, before);
      throw error;
    } finally {
      if (writing.get(name) === write) writing.delete(name);
    }
  }

  if (mayRead) {
    channel.subscribe((message) => {
      // A load that fails is tried again when the host is back.
      if (message.type === "rejoin") load().catch(() => {});
      if (message.type === "value" && !writing.has(message.name)) put(message.name, message.value);
    });
  }

  return {
    loaded: mayRead ? loaded.promise : undefined,
    set,
    names: () => [...copy.keys()],

    /**
     * @param {unknown} key
     * @param {unknown} [fallback]
     */
    get(key, fallback) {
      const text = copy.get(String(key));
      return text === undefined ? fallback : JSON.parse(text);
    },
  };
}
