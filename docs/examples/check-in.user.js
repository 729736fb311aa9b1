// ==UserScript==
// @name         Daily check-in
// @namespace    catcron-examples
// @description  Checks in to a forum once a day with your login, as soon as the browser is open.
// @crontab      * * once * *
// @grant        GM_xmlhttpRequest
// @grant        GM_getValue
// @grant        GM_notification
// @grant        GM_openInTab
// @connect      forum.example.com
// ==/UserScript==

/* ==UserConfig==
checkIn:
  message:
    title: Message
    description: Posted with each check-in.
    default: Good morning
    max: 50
  retrySeconds:
    title: Try again after
    description: When the forum is down or busy.
    default: 600
    min: 5
    unit: seconds
==/UserConfig== */

const FORUM = "https://forum.example.com";

const tell = (text, path) =>
  GM_notification({ text, tag: "check-in", onclick: () => GM_openInTab(FORUM + path) });

return new Promise((resolve, reject) => {
  const retry = (reason, seconds = GM_getValue("checkIn.retrySeconds")) =>
    reject(new CATRetryError(reason, seconds));

  GM_xmlhttpRequest({
    method: "POST",
    url: `${FORUM}/api/check-in`,
    // The forum takes a check-in only from its own page.
    headers: { Referer: `${FORUM}/check-in`, Origin: FORUM },
    data: new URLSearchParams({ message: GM_getValue("checkIn.message") }),
    responseType: "json",
    onerror: ({ error }) => retry(error),
    onload({ status, response, finalUrl }) {
      if (status >= 500 || status === 429) return retry(`The forum answered ${status}`);
      if (finalUrl.startsWith(`${FORUM}/login`)) {
        tell("You are logged out. Click to log in.", "/login");
        return retry("Not logged in", 3600);
      }
      // A status of 200 alone does not prove that it worked.
      if (!response?.streak) return reject(new Error(`Not checked in (HTTP ${status})`));
      tell(`Checked in: day ${response.streak}.`, "/check-in");
      resolve(`Day ${response.streak}`);
    },
  });
});
