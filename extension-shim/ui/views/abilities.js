// What a script may do, in plain words.

/** @import {Child} from "../lib/dom.js" */
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

const GRAVE = ["mayTask", "mayDom", "mayCookie"];
const EVERY_SITE = /^(<all_urls>|\*|(\*|https?|http\*):\/\/\*(\/\*)?)$/;

/**
 * With what an update adds marked as new.
 * @param {Host.Header | Host.ListedScript} header
 * @param {string[]} sharesWith The other scripts that have its `@storageName`.
 * @param {Host.Escalation | null} [added]
 */
export function abilities(header, sharesWith, added) {
  const { matches, excludes, connects, requires } = header;
  const lifted = added?.liftedExcludes ?? [];
  const reachesHosts = ["GM_xmlhttpRequest", "GM_cookie", "CAT.agent.dom"].some((grant) =>
    header.grants.includes(grant),
  );
  const items = [
    matches.length > 0 && item(t("mayRunOn"), places(matches, added?.matches)),
    excludes.length > 0 && item(t("exceptOn"), places(excludes)),
    lifted.length > 0 && item(t("noLongerExcept"), places(lifted, lifted)),
    header.background && item(t("mayBackground"), added?.background && newMark()),
    header.crontab && item(t("maySchedule"), places([header.crontab])),
    grantItems(header.abilities ?? {}, added?.grants ?? []),
    header.storageName && item(t("mayShare", header.storageName), added?.storageName && newMark()),
    sharesWith.length > 0 && item(h("strong", {}, t("sharesWith")), places(sharesWith)),
    reachesHosts && connects.length > 0 && item(t("mayConnect"), places(connects, added?.connects)),
    requires.length > 0 && item(t("mayRequire"), places(requires)),
  ];
  return h("ul", { class: "abilities" }, items);
}

/** @param {Record<string, string>} words By grant. @param {string[]} added */
function grantItems(words, added) {
  return [...Map.groupBy(Object.keys(words), (grant) => words[grant])].map(([key, group]) => {
    const isNew = group.some((grant) => added.includes(grant));
    return item(GRAVE.includes(key) ? h("strong", {}, t(key)) : t(key), isNew && newMark());
  });
}

/** @param {string[]} patterns @param {string[]} added */
function places(patterns, added = []) {
  const chips = patterns.map((pattern) =>
    h(
      "span",
      {},
      h("code", {}, pattern === "self" ? t("ownSite") : pattern),
      EVERY_SITE.test(pattern) && h("strong", {}, " ", t("everySite")),
      added.includes(pattern) && newMark(),
    ),
  );
  return h("div", { class: "row" }, chips);
}

/** @param {Child} words @param {Child} detail */
function item(words, detail) {
  return h("li", {}, words, detail);
}

function newMark() {
  return h("mark", { class: "pill waiting" }, t("isNew"));
}
