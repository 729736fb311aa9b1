/**
 * Give a script what it was granted, and run it. The host checks the grants again on each call.
 * @param {Host.Injection} injection
 * @param {Channel} channel
 */
async function catcronRun(injection, channel) {
  const { script, code, crontabTaskId } = injection;
  const report = catcronReporter(channel, script);
  const listeners = catcronListeners(channel);
  const tools = catcronTools(listeners);
  const values = catcronValues(channel, injection, report);
  const agent = {
    ...catcronAgent(channel, listeners, tools),
    ...catcronConversations(channel, tools),
  };
  const granted = Object.entries(agent).filter(([name]) =>
    script.grants.includes(`CAT.agent.${name}`),
  );
  Object.assign(globalThis, catcronGm(channel, injection, values.functions, report));
  Object.assign(globalThis, { CATRetryError: CatcronRetryError });
  if (granted.length) Object.assign(globalThis, { CAT: { agent: Object.fromEntries(granted) } });
  catcronGuardTimers(report);
  channel.connect();
  if (injection.callId) return catcronAwaitCall(injection, channel, listeners, values.loaded);
  try {
    // biome-ignore lint/security/noGlobalEval: running the user's script is the whole job.
    const body = globalThis.eval(code).bind(globalThis);
    // Only the background knows this, and other scripts should not start late for it.
    if (!script.background && code.includes("isIncognito")) {
      Reflect.get(globalThis, "GM_info").isIncognito = await channel.call("page.isIncognito");
    }
    if (values.loaded) await values.loaded;
    await (crontabTaskId ? listeners.add(crontabTaskId, () => body()) : body());
  } catch (error) {
    report(error);
  }
}

/**
 * A skill script is compiled only in its call, so that a syntax error is that call's result.
 * @param {Host.Injection} injection
 * @param {Channel} channel
 * @param {ReturnType<typeof catcronListeners>} listeners
 * @param {unknown} valuesLoaded
 */
async function catcronAwaitCall({ code, callId }, channel, listeners, valuesLoaded) {
  listeners.lend(String(callId), async (/** @type {any} */ { arguments: { args, config } }) => {
    Object.assign(globalThis, { CAT_CONFIG: Object.freeze(config) });
    await valuesLoaded;
    // biome-ignore lint/security/noGlobalEval: the user has confirmed this script.
    return catcronAsJson(await globalThis.eval(code).call(globalThis, args));
  });
  await channel.call("skill.ready", { id: callId });
}

/**
 * A function that tells the user of an error. It is also called for the script's uncaught ones.
 * @param {Channel} channel
 * @param {Host.Injection["script"]} script
 */
function catcronReporter(channel, script) {
  const ownFile = new RegExp(`catcron-${script.id}\\.user\\.js:(\\d+)`);
  const reported = new Set();

  /** @param {any} error */
  function report(error) {
    console.error(`${script.name}:`, error);
    const line = ownFile.exec(error?.stack)?.[1];
    const kind = error?.name ? `${error.name}: ` : "";
    const message = `${kind}${catcronDescribe(error)}${line ? ` (line ${line})` : ""}`;
    if (reported.has(message) || reported.size >= 20) return;
    reported.add(message);
    channel.call("script.report", { message }).catch(() => reported.delete(message));
  }

  /**
   * @param {Event} event
   * @param {any} error
   */
  function reportIfOwn(event, error) {
    if (event.isTrusted && (script.background || ownFile.test(error?.stack))) report(error);
  }

  addEventListener("error", (event) => reportIfOwn(event, event.error));
  addEventListener("unhandledrejection", (event) => reportIfOwn(event, event.reason));
  return report;
}

/**
 * Firefox fires no event for a user script's uncaught error, so those in timers are caught here.
 * @param {(error: unknown) => void} report
 */
function catcronGuardTimers(report) {
  for (const name of /** @type {const} */ (["setTimeout", "setInterval"])) {
    const start = window[name].bind(window);
    /** @type {(callback: TimerHandler, delay?: number, ...rest: unknown[]) => number} */
    const guarded = (callback, delay, ...rest) => {
      if (typeof callback !== "function") return start(callback, delay);
      return start(() => Promise.try(() => callback(...rest)).catch(report), delay);
    };
    Object.assign(globalThis, { [name]: guarded });
  }
}
