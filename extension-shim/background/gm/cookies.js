/** `GM_cookie`. The host has checked the hosts. */

import { CodedError } from "../errors.js";
import * as host from "../host.js";

async function cookies() {
  if (await chrome.permissions.contains({ permissions: ["cookies"] })) return chrome.cookies;
  throw new CodedError(
    "forbidden",
    "GM_cookie needs the browser's permission: give it on the script's card in the dashboard",
  );
}

host.serve({
  "cookie.list": async (filter) => (await cookies()).getAll(filter),
  "cookie.set": async (cookie) => void (await (await cookies()).set(cookie)),
  "cookie.remove": async (cookie) => void (await (await cookies()).remove(cookie)),
});
