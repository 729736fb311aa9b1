// What a script may do, in plain words.

/** @import {Child} from "../lib/dom.js" */
import { div, h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { fold } from "../lib/widgets.js";

const GRAVE = ["mayTask", "mayChat", "mayDom", "mayCookie"];
const PLACES_SHOWN = 6;

/**
 * With what an update adds marked as new.
 * @param {Host.Header | Host.ListedScript} header
 * @param {string[]} sharesWith The other scripts that have its `@storageName`.
 * @param {Host.Escalation | null} [added]
 */
export function abilities(header, sharesWith, added) {
  const { matches, excludes, connects, requires } = header;
  const lifted = added?.liftedExcludes ?? [];
  const reachesHosts = ["GM_xmlhttpRequest", "GM_download", "GM_cookie", "CAT.agent.dom"].some(
    (grant) => header.grants.includes(grant),
  );
  // What has no list comes first, so that a long list cannot push it out of view.
  const items = [
    grantItems(header.abilities ?? {}, added?.grants ?? []),
    header.background && item(t("mayBackground"), added?.background && newMark()),
    header.crontab && item(t("maySchedule"), places([header.crontab], [added?.crontab ?? ""])),
    added?.frames && item(t("mayRunInFrames"), newMark()),
    header.storageName && item(t("mayShare", header.storageName), added?.storageName && newMark()),
    requires.length > 0 && item(t("mayRequire"), places(requires, added?.requires)),
    matches.length > 0 && item(t("mayRunOn"), places(matches, added?.matches, header.everySite)),
    excludes.length > 0 && item(t("exceptOn"), places(excludes)),
    lifted.length > 0 && item(t("noLongerExcept"), places(lifted, lifted)),
    reachesHosts &&
      connects.length > 0 &&
      item(t("mayConnect"), places(connects, added?.connects, header.openConnects)),
    sharesWith.length > 0 && item(h("strong", {}, t("sharesWith")), places(sharesWith)),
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

/**
 * A long list is folded, but for its widest and newest.
 * @param {string[]} patterns @param {string[]} added @param {string[]} everySite
 */
function places(patterns, added = [], everySite = []) {
  const [isNew, isWide] = [new Set(added), new Set(everySite)];
  const weight = (/** @type {string} */ one) =>
    2 * Number(isWide.has(one)) + Number(isNew.has(one));
  const sorted = patterns.toSorted((one, other) => weight(other) - weight(one));
  const place = (/** @type {string} */ pattern) =>
    h(
      "span",
      {},
      h("code", {}, pattern === "self" ? t("ownSite") : pattern),
      isWide.has(pattern) && h("strong", {}, " ", t("everySite")),
      isNew.has(pattern) && newMark(),
    );
  const row = (/** @type {string[]} */ some) => div("row", some.map(place));
  const rest = sorted.slice(PLACES_SHOWN);
  const more = [t("andMore", rest.length), rest.some((one) => isNew.has(one)) && newMark()];
  return [row(sorted.slice(0, PLACES_SHOWN)), rest.length > 0 && fold("more", more, row(rest))];
}

/** @param {Child} words @param {Child} detail */
function item(words, detail) {
  return h("li", {}, words, detail);
}

function newMark() {
  return h("mark", { class: "pill waiting" }, t("isNew"));
}
