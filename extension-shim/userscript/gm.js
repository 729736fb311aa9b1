/**
 * The `GM_*` functions and their `GM.*` promise forms, of those that the host says a script has.
 * @param {Channel} channel
 * @param {Host.Injection} injection
 * @param {GmFunctions} valueFunctions
 * @param {(error: any) => void} report
 * @param {ReturnType<typeof catcronLog>} log
 * @returns {Record<string, unknown>} Globals, by name.
 */
function catcronGm(channel, injection, valueFunctions, report, log) {
  /** @type {GmTools} */
  const tools = {
    channel,
    report,
    callBack(callback, ...args) {
      if (typeof callback === "function") Promise.try(() => callback(...args)).catch(report);
    },
    checkOptions(name, options, supported) {
      for (const [option, value] of Object.entries(options)) {
        // An option that is switched off asks for nothing.
        if (!value || supported.includes(option)) continue;
        channel.warn(`${name}: the option “${option}” is not supported, and is ignored`);
      }
    },
  };

  const requests = catcronRequests(tools);
  /** @type {GmFunctions} */
  const functions = {
    ...valueFunctions,
    ...requests,
    ...catcronFiles(tools, injection, requests.xmlhttpRequest),
    ...catcronNotifications(tools),
    ...catcronMenu(tools, injection),
    ...catcronTabs(tools),
    ...catcronCookies(tools),
    async setClipboard(text, kind) {
      const type = kind?.mimetype ?? kind?.type ?? kind ?? "text";
      if (!["text", "text/plain"].includes(type)) {
        channel.warn("GM_setClipboard: only plain text is supported, and was copied instead");
      }
      await channel.call("gm.setClipboard", { text: String(text).toWellFormed() });
    },
    userConfig: () => channel.call("config.open"),
    async log(...parts) {
      const hasLevel = parts.length > 1 && ["debug", "info", "warn", "error"].includes(parts[1]);
      log.write(hasLevel ? parts.splice(1, 1)[0] : "log", parts, true);
    },
  };

  const info = catcronInfo(injection);
  /** @type {Record<string, unknown>} */
  const GM = { info };
  /** @type {Record<string, unknown>} */
  const globals = { GM, GM_info: info };
  for (const [name, perform] of Object.entries(functions)) {
    const global = injection.functions.find((each) => each.replace(/^(GM|CAT)_/, "") === name);
    if (!global) continue;
    /** @param {unknown[]} args */
    const promising = (...args) => Promise.resolve(perform(...args));
    /** @param {unknown[]} args */
    const plain = (...args) => {
      const result = perform(...args);
      if (!(result instanceof Promise)) return result;
      // Nobody awaits this form, so a failure that no callback has heard of goes to the user.
      result.catch((error) => error?.heard || report(error));
      return Reflect.get(result, "handle");
    };
    // A function's members, such as those of `GM.cookie`, come with it.
    GM[name] = Object.assign(promising, perform);
    globals[global] = Object.assign(plain, perform);
  }
  if (injection.script.background)
    Object.assign(globals, catcronBackground(tools, requests.xmlhttpRequest));
  if (GM.log) {
    // This form can be awaited, so its line does not wait to be sent with others.
    GM.log = async (/** @type {unknown[]} */ ...parts) => {
      await Promise.all([functions.log(...parts), log.flush()]);
    };
  }
  return globals;
}

/**
 * `GM_info`.
 * @param {Host.Injection} injection
 */
function catcronInfo({ script, header, version: own }) {
  const { name, namespace, version, description, author, icon, matches, excludes } = script;
  const { grants, connects, config } = script;
  const groups = [...Map.groupBy(config ?? [], (field) => field.group)].map(([title, fields]) => [
    title,
    Object.fromEntries(fields.map(({ group, name, ...field }) => [name, field])),
  ]);
  const agent = Reflect.get(navigator, "userAgentData");
  return {
    scriptHandler: "catcron",
    version: own,
    scriptMetaStr: header,
    userConfig: groups.length ? Object.fromEntries(groups) : undefined,
    // Firefox has no such data, and Chromium has it only in secure pages.
    userAgentData: agent?.toJSON() ?? {
      brands: [...navigator.userAgent.matchAll(/(Firefox|Chrome)\/(\d+)/g)].map(
        ([, brand, version]) => ({ brand, version }),
      ),
      mobile: false,
      platform: navigator.platform,
    },
    isIncognito: false,
    script: {
      ...{ name, namespace, version, description, author, icon, header },
      ...{ matches, excludes, grants, connects, grant: grants },
      downloadURL: script.origin?.startsWith("http") ? script.origin : undefined,
    },
  };
}
