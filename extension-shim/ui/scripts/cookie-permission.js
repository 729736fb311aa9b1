// The browser's permission to use cookies, which only `GM_cookie` needs.

/** @type {chrome.permissions.Permissions} */
const COOKIES = { permissions: ["cookies"] };

export function hasCookiePermission() {
  return chrome.permissions.contains(COOKIES);
}

/** The browser asks only during a click, so nothing may be awaited first. @param {{grants: string[]}} script */
export function askForCookies({ grants }) {
  return grants.includes("GM_cookie") && chrome.permissions.request(COOKIES);
}
