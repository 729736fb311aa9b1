/**
 * The `GM_*` functions and their `GM.*` promise forms, for the grants that a script has.
 * @param {Channel} channel
 * @param {Host.Injection["script"]} script
 * @param {ReturnType<typeof catcronValues>} values
 * @param {(error: any) => void} report
 * @returns {Record<string, unknown>} Globals, by name.
 */
function catcronGm(channel, script, values, report) {
  /** @param {unknown} part */
  const inWords = (part) => (typeof part === "string" ? part : catcronDescribe(part));

  /** @type {Record<string, (...args: any[]) => any>} */
  const functions = {
    getValue: values.get,
    listValues: values.names,
    setValue: values.set,
    deleteValue: (name) => values.set(name),
    xmlhttpRequest: (details) => catcronRequest(channel, details),
    async log(...parts) {
      console.log(...parts);
      await channel.call("gm.log", { message: parts.map(inWords).join(" ").toWellFormed() });
    },
    async notification(details, title) {
      const given = typeof details === "object" ? details : { text: details, title };
      await channel.call("gm.notify", { message: String(given.text ?? ""), title: given.title });
    },
  };

  const { name, namespace, version, description, matches, excludes, grants, connects } = script;
  const info = {
    scriptHandler: "catcron",
    script: { name, namespace, version, description, matches, excludes, grants, connects },
  };
  /** @type {Record<string, unknown>} */
  const GM = { info };
  /** @type {Record<string, unknown>} */
  const globals = { GM, GM_info: info };
  for (const [name, perform] of Object.entries(functions)) {
    if (!grants.includes(`GM_${name}`)) continue;
    GM[name] = (/** @type {unknown[]} */ ...args) => Promise.resolve(perform(...args));
    globals[`GM_${name}`] = (/** @type {any[]} */ ...args) => {
      const result = perform(...args);
      if (!(result instanceof Promise)) return result;
      // Nobody awaits this form, so a failure that no callback hears of goes to the user.
      result.catch((error) => error.code === "aborted" || args[0]?.onerror || report(error));
      return "abort" in result ? { abort: result.abort } : undefined;
    };
  }
  if (GM.xmlhttpRequest) GM.xmlHttpRequest = GM.xmlhttpRequest;
  return globals;
}
