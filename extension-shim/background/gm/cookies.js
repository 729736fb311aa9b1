/** `GM_cookie`. The host has checked the hosts. */

import * as host from "../host.js";

host.serve({
  "cookie.list": (filter) => chrome.cookies.getAll(filter),
  "cookie.set": async (cookie) => void (await chrome.cookies.set(cookie)),
  "cookie.remove": async (cookie) => void (await chrome.cookies.remove(cookie)),
});
