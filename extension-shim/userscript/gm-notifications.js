/**
 * `GM_notification`. Its callbacks stay here until it ends, however long ago the run did.
 * @param {GmTools} tools
 * @returns {GmFunctions}
 */
function catcronNotifications({ channel, callBack, checkOptions }) {
  const MOST_REMEMBERED = 200;
  const OPTIONS = [
    ...["text", "title", "image", "url", "tag", "timeout", "silent"],
    ...["onclick", "ondone", "oncreate"],
  ];
  /** @type {Map<string, Record<string, any>>} */
  const shown = new Map();

  /** @param {unknown} value */
  const asText = (value) => (value == null ? undefined : String(value).toWellFormed());
  /** @param {string | undefined} url */
  const absolute = (url) => (url ? (URL.parse(url, location.href)?.href ?? url) : undefined);

  /** @param {string} id @param {Record<string, any>} details */
  async function show(id, details) {
    checkOptions("GM_notification", details, OPTIONS);
    shown.delete(id);
    shown.set(id, details);
    if (shown.size > MOST_REMEMBERED) shown.delete([...shown.keys()][0]);
    await channel.call("gm.notify", {
      id,
      message: asText(details.text) ?? "",
      title: asText(details.title),
      image: absolute(details.image),
      url: absolute(details.url),
      timeout: details.timeout > 0 ? Number(details.timeout) : undefined,
      silent: Boolean(details.silent),
      hearsClick: Boolean(details.onclick),
    });
  }

  channel.on("notificationEnded", ({ id, clicked, byUser }) => {
    const details = shown.get(id);
    if (!details) return;
    shown.delete(id);
    const { text, title, tag, url } = details;
    const preventDefault = () =>
      url && channel.warn("GM_notification: preventDefault() does not keep its url from opening");
    if (clicked) callBack(details.onclick, { id, text, title, tag, url, preventDefault });
    callBack(details.ondone, byUser);
  });

  return {
    async notification(first, second, image, onclick) {
      const details =
        first && typeof first === "object"
          ? { ...first, ondone: typeof second === "function" ? second : first.ondone }
          : { text: first, title: second, image, onclick };
      // A page that is not secure has no `crypto.randomUUID`.
      const id = details.tag ? `tag:${details.tag}` : `${Date.now()}-${Math.random()}`;
      await show(id, details);
      callBack(details.oncreate, id);
    },

    async updateNotification(id, changes) {
      if (shown.has(id)) await show(id, { ...shown.get(id), ...changes });
    },

    closeNotification: (id) => channel.call("gm.closeNotification", { id: String(id) }),
  };
}
