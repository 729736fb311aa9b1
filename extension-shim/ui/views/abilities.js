// What a script may do, in plain words.

/** @import {Child} from "../lib/dom.js" */
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

// The gravest first. A grant that is not here is shown by its own name.
const GRANT_WORDS = new Map([
  ["CAT.agent.task", "mayTask"],
  ["CAT.agent.dom", "mayDom"],
  ["GM_xmlhttpRequest", "mayRequest"],
  ["CAT.agent.opfs", "mayFiles"],
  ["GM_notification", "mayNotify"],
  ["GM_getValue", "mayStore"],
  ["GM_setValue", "mayStore"],
  ["GM_deleteValue", "mayStore"],
  ["GM_listValues", "mayStore"],
  ["GM_log", "mayLog"],
  ["GM_info", "mayInfo"],
]);
const GRAVE = ["mayTask", "mayDom"];
const EVERY_SITE = /^(<all_urls>|\*|(\*|https?|http\*):\/\/\*(\/\*)?)$/;

/**
 * With what an update adds marked as new.
 * @param {Host.Header | Host.ListedScript} header @param {Host.Escalation | null} [added]
 */
export function abilities(header, added) {
  const { matches, excludes, connects, requires } = header;
  const lifted = added?.liftedExcludes ?? [];
  const reachesHosts = ["GM_xmlhttpRequest", "CAT.agent.dom"].some((grant) =>
    header.grants.includes(grant),
  );
  const items = [
    matches.length > 0 && item(t("mayRunOn"), places(matches, added?.matches)),
    excludes.length > 0 && item(t("exceptOn"), places(excludes)),
    lifted.length > 0 && item(t("noLongerExcept"), places(lifted, lifted)),
    header.background && item(t("mayBackground"), added?.background && newMark()),
    header.crontab && item(t("maySchedule"), places([header.crontab])),
    grantItems(header.grants, added?.grants ?? []),
    reachesHosts && connects.length > 0 && item(t("mayConnect"), places(connects, added?.connects)),
    requires.length > 0 && item(t("mayRequire"), places(requires)),
  ];
  return h("ul", { class: "abilities" }, items);
}

/** @param {string[]} grants @param {string[]} added */
function grantItems(grants, added) {
  const ordered = new Set([...GRANT_WORDS.keys(), ...grants].filter((it) => grants.includes(it)));
  const byWords = Map.groupBy(ordered, (grant) => GRANT_WORDS.get(grant) ?? grant);
  return [...byWords].map(([key, group]) => {
    const words = GRANT_WORDS.has(group[0]) ? t(key) : key;
    const isNew = group.some((grant) => added.includes(grant));
    return item(GRAVE.includes(key) ? h("strong", {}, words) : words, isNew && newMark());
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
