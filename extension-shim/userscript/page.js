/**
 * Start a script in its own world of a web page.
 * @param {Host.Injection} injection
 */
function catcronRunInPage(injection) {
  const { name, sites } = injection.script;
  // Firefox has only `browser` here.
  /** @type {typeof chrome.runtime | undefined} */
  const runtime = Reflect.get(globalThis, "browser")?.runtime ?? globalThis.chrome?.runtime;
  if (typeof runtime?.connect !== "function") {
    console.error(`catcron: “${name}” was not run, because this page has too many scripts.`);
    return;
  }
  const channel = catcronChannel(injection, (onMessage, onClose) => {
    const port = runtime.connect();
    port.onMessage.addListener(onMessage);
    port.onDisconnect.addListener(onClose);
    return { post: (message) => port.postMessage(message), close: () => port.disconnect() };
  });

  /** A rule sees the address's fragment only if it names one. @param {string} source */
  const fits = (source) =>
    new RegExp(source, "i").test(
      source.includes("#") ? location.href : location.href.split("#")[0],
    );
  const isWanted = () => sites.include.some(fits) && !sites.exclude.some(fits);
  try {
    if (isWanted()) return catcronStartInPage(injection, channel);
  } catch (error) {
    return catcronErrors(channel, injection, catcronLog(channel)).report(error);
  }
  if (![...sites.include, ...sites.exclude].some((source) => source.includes("#"))) return;

  // A page that routes by fragment may come to a matching address without loading again.
  const waiting = new AbortController();
  function reconsider() {
    if (!isWanted()) return;
    waiting.abort();
    catcronStartInPage(injection, channel);
  }
  const { signal } = waiting;
  addEventListener("hashchange", reconsider, { signal });
  Reflect.get(window, "navigation")?.addEventListener("currententrychange", reconsider, { signal });
}

/** @param {Host.Injection} injection @param {Channel} channel */
function catcronStartInPage(injection, channel) {
  // A frozen or cached page must hold no port: one browser leaves it open, the other kills it
  // without telling the page.
  const reactions = {
    pagehide: channel.suspend,
    freeze: channel.suspend,
    pageshow: channel.resume,
    resume: channel.resume,
  };
  for (const [type, react] of Object.entries(reactions)) {
    addEventListener(type, (event) => event.isTrusted && react(), { capture: true });
  }
  catcronRun(injection, channel);
}
