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

  const address = location.href.split("#")[0];
  /** @param {string} source */
  const fits = (source) => new RegExp(source, "i").test(address);
  try {
    if (!sites.include.some(fits) || sites.exclude.some(fits)) return;
  } catch (error) {
    catcronReporter(channel, injection.script)(error);
    return;
  }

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
