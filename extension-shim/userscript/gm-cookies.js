/**
 * `GM_cookie(action, details, callback)`, which also has each action as a member.
 * @param {GmTools} tools
 * @returns {GmFunctions}
 */
function catcronCookies({ channel, callBack, checkOptions }) {
  const DETAILS = [
    ...["url", "domain", "name", "value", "path"],
    ...["secure", "httpOnly", "expirationDate", "sameSite"],
  ];

  /** @param {string} action @param {Record<string, unknown>} [details] */
  function perform(action, details = {}) {
    // These describe a cookie that was listed, which may be passed back whole.
    checkOptions("GM_cookie", details, [...DETAILS, "hostOnly", "session"]);
    const params = Object.fromEntries(DETAILS.map((name) => [name, details[name]]));
    return channel.call("gm.cookie", { ...params, hostOnly: details.hostOnly, action });
  }

  /**
   * @param {string} action
   * @param {Record<string, unknown> | undefined} details
   * @param {((cookies?: unknown, error?: string) => unknown) | undefined} callback
   */
  async function cookie(action, details, callback) {
    try {
      const cookies = await perform(action, details ?? {});
      const listed = action === "list" ? cookies : undefined;
      callBack(callback, listed, undefined);
      return listed;
    } catch (error) {
      if (!callback) throw error;
      callBack(callback, undefined, catcronDescribe(error));
    }
  }

  /** @param {string} action @returns {GmFunctions[string]} Its callback hears only of an error. */
  const change = (action) => (details, done) =>
    cookie(action, details, done && ((_, error) => done(error)));
  /** @type {GmFunctions[string]} */
  const list = (details, done) => cookie("list", details, done);

  return { cookie: Object.assign(cookie, { list, set: change("set"), delete: change("delete") }) };
}
