/**
 * Give a script what it was granted, and run it. The host checks the grants again on each call.
 * @param {Host.Injection} injection
 * @param {Channel} channel
 */
async function catcronRun(injection, channel) {
  const { script, code, crontabTaskId } = injection;
  const log = catcronLog(channel);
  const errors = catcronErrors(channel, injection, log);
  const runs = crontabTaskId ? catcronBodyRuns(channel) : undefined;
  /** @param {unknown} error */
  const report = (error) => {
    runs?.noteError(error);
    errors.report(error);
  };
  const listeners = catcronListeners(channel, errors, log);
  const tools = catcronTools(listeners);
  const values = catcronValues(channel, injection, report);
  const agent = {
    ...catcronAgent(channel, listeners, tools),
    ...catcronConversations(channel, tools),
  };
  const granted = Object.entries(agent).filter(([name]) =>
    script.grants.includes(`CAT.agent.${name}`),
  );
  Object.assign(globalThis, catcronGm(channel, injection, values.functions, report, log));
  Object.assign(globalThis, { CATRetryError: CatcronRetryError });
  if (granted.length) Object.assign(globalThis, { CAT: { agent: Object.fromEntries(granted) } });
  catcronGuardTimers(report);
  channel.connect();
  if (injection.callId) return catcronAwaitCall(injection, channel, listeners, values.loaded);
  if (script.background) log.copyConsole();
  /** @type {() => unknown} */
  let body;
  try {
    // biome-ignore lint/security/noGlobalEval: running the user's script is the whole job.
    body = globalThis.eval(code).bind(globalThis);
  } catch (error) {
    errors.reportSyntax(error);
    if (!crontabTaskId) return;
    // Its runs fail with the cause, where they would otherwise wait for a listener for ever.
    body = () => Promise.reject(error);
  }
  try {
    // Only the background knows this, and other scripts should not start late for it.
    if (!script.background && (script.runsIn || code.includes("isIncognito"))) {
      const isIncognito = await channel.call("page.isIncognito");
      if (script.runsIn === (isIncognito ? "normal" : "incognito")) return;
      Reflect.get(globalThis, "GM_info").isIncognito = isIncognito;
    }
    if (values.loaded) await values.loaded;
    if (runs && crontabTaskId) await listeners.addBody(crontabTaskId, runs.of(body));
    else if (!script.byMenu) await body();
    else Reflect.get(globalThis, "GM_registerMenuCommand")(script.name, () => body());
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
