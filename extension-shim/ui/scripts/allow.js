// What a script awaits the user's consent for, and what they have allowed it.

/** @import {Child} from "../lib/dom.js" */
import { h } from "../lib/dom.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { button } from "../lib/widgets.js";
import { askForCookies } from "./cookie-permission.js";
import { reviewAndInstall } from "./install.js";

const CHIP = { class: "chip" };

/**
 * @param {Host.ListedScript} script
 * @param {boolean} hasCookies Whether the browser has given the extension that permission.
 */
export function allowList({ id, grants, withheld, refusedHosts, allowed }, hasCookies) {
  /** @param {"script.allow" | "script.disallow"} method @param {string} host */
  const change = (method, host) => () => call(method, { id, hosts: [host] });
  const acting = { id, acts: true };
  return [
    withheld.length > 0 &&
      request(
        "withheld",
        t("withheld", withheld.join(", ")),
        button(t("review"), () => reviewAndInstall({ id }), CHIP),
      ),
    cookieRequest(grants, hasCookies),
    grants.includes("CAT.agent.dom") &&
      h(
        "div",
        { class: "consent muted", "data-key": "acts" },
        h("span", { class: "words" }, t(allowed.acts ? "mayAct" : "mayOnlyRead")),
        allowed.acts
          ? button(t("takeBack"), () => call("script.disallow", acting), CHIP)
          : button(t("allow"), () => call("script.allow", acting), CHIP),
      ),
    refusedHosts.map((host) =>
      request(`refused ${host}`, t("refusedHost", host), [
        button(t("allow"), change("script.allow", host), CHIP),
        button(t("dismissHost"), change("script.disallow", host), CHIP),
      ]),
    ),
    allowed.hosts?.map((host) =>
      h(
        "div",
        { class: "consent muted", "data-key": `allowed ${host}` },
        h("span", { class: "words" }, t("allowedHost", host)),
        button(t("takeBack"), change("script.disallow", host), CHIP),
      ),
    ),
  ];
}

/** @param {string} key @param {string} words @param {Child} buttons */
export function request(key, words, buttons) {
  return h(
    "div",
    { class: "consent notice warn", "data-key": key },
    h("span", { class: "words" }, words),
    buttons,
  );
}

/** @param {string[]} grants @param {boolean} hasCookies */
export function cookieRequest(grants, hasCookies) {
  if (hasCookies || !grants.includes("GM_cookie")) return null;
  const allow = button(t("allow"), () => askForCookies({ grants }), CHIP);
  return request("cookies", t("needsCookies"), allow);
}
