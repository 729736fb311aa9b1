/**
 * A script's entries in the toolbar popup. The host keeps their names, and we their callbacks.
 * @param {GmTools} tools
 * @returns {GmFunctions}
 */
function catcronMenu({ channel, report, callBack, checkOptions }) {
  /** @type {Map<string, {id: string, name: string, title?: string, callback: unknown}>} */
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
  channel.on("menuClicked", ({ id }) => callBack(commands.get(id)?.callback));

  return {
    registerMenuCommand(name, callback, more) {
      const options = typeof more === "string" ? { accessKey: more } : (more ?? {});
      checkOptions("GM_registerMenuCommand", options, ["id", "title", "autoClose"]);
      // By its name, so that a `@crontab` script adds no second entry at its second run.
      const id = String(options.id ?? name);
      commands.set(id, { id, name: String(name).toWellFormed(), title: options.title, callback });
      publish();
      return options.id ?? id;
    },

    unregisterMenuCommand(id) {
      if (commands.delete(String(id))) publish();
    },
  };
}
