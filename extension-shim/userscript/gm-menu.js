/**
 * A script's entries in the toolbar popup. The host keeps their names, and we their callbacks.
 * @param {GmTools} tools
 * @param {Host.Injection} injection
 * @returns {GmFunctions}
 */
function catcronMenu({ channel, report, callBack, checkOptions }, { script }) {
  /** @type {Map<string, Host.Command & {callback: unknown}>} */
  const commands = new Map();
  let isDue = false;

  /** Once for all the changes of this moment. */
  function publish() {
    if (isDue) return;
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      const named = [...commands.values()].map(({ callback, ...command }) => command);
      channel
        .call("gm.setMenu", { commands: named })
        .catch((error) => error.code === "disconnected" || report(error));
    });
  }

  channel.subscribe(({ type }) => type === "rejoin" && commands.size && publish());
  channel.on("menuClicked", ({ id, text }) => callBack(commands.get(id)?.callback, text));

  /** @param {unknown} name @param {unknown} callback @param {Record<string, any>} options @param {Host.MenuInput | null} input */
  function register(name, callback, options, input) {
    // By its name, so that a `@crontab` script adds no second entry at its second run.
    const id = String(options.id ?? name);
    const { title } = options;
    commands.set(id, { id, name: String(name).toWellFormed(), title, input, callback });
    publish();
    return options.id ?? id;
  }

  /** A sandbox can show no dialog, so the popup asks first. @param {() => unknown} callback */
  const withPrompt = (callback) => (/** @type {string} */ text) => {
    const answers = [text];
    globalThis.prompt = () => answers.pop() ?? null;
    return callback();
  };

  /** @type {GmFunctions[string]} */
  const unregister = (id) => void (commands.delete(String(id)) && publish());

  return {
    registerMenuCommand(name, callback, more) {
      const options = typeof more === "string" ? { accessKey: more } : (more ?? {});
      checkOptions("GM_registerMenuCommand", options, ["id", "title", "autoClose"]);
      const asks = script.background && /\bprompt\s*\(/.test(String(callback));
      return register(name, asks ? withPrompt(callback) : callback, options, asks ? {} : null);
    },

    registerMenuInput(name, callback, more) {
      const options = typeof more === "object" ? (more ?? {}) : {};
      const { inputType, inputLabel, inputPlaceholder, inputDefaultValue = "" } = options;
      /** @type {Record<string, (text: string) => unknown>} */
      const readers = { number: Number, boolean: (text) => /^(true|yes|1)$/i.test(text) };
      const hear = (/** @type {string} */ text) => callback((readers[inputType] ?? String)(text));
      const input = { hint: inputPlaceholder ?? inputLabel, text: String(inputDefaultValue) };
      return register(name, hear, options, input);
    },

    unregisterMenuCommand: unregister,
    unregisterMenuInput: unregister,
  };
}
