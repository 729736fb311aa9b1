// The parts of the task form that most tasks can leave as they are.

/** @import {Part} from "./task-fields.js" */
import { h } from "../lib/dom.js";
import { complain } from "../lib/feedback.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { checkbox, fold } from "../lib/widgets.js";
import * as fields from "./task-fields.js";

/** Who hears of a run, and of which. @param {Partial<Host.Task>} task */
export function telling(task) {
  const notify = fields.flag(t("byNotification"), "notify", !!task.notify);
  const deliver = fields.names("deliver", task.deliver ?? []);
  const when = h(
    "select",
    { name: "notifyOn", "aria-label": t("notifyOn") },
    ["always", "news", "error"].map((value) =>
      h("option", { value, selected: value === task.notifyOn }, t(`notifyOn_${value}`)),
    ),
  );
  let isChosen = false;
  when.oninput = () => (isChosen = true);
  call("channel.list").then(deliver.offer, complain);
  return {
    element: fields.group(t("tellMe"), when, notify.element, deliver.element),
    read: () => ({
      ...notify.read(),
      ...deliver.read(),
      notifyOn: when.selectedIndex ? when.value : null,
    }),
    /** @param {Host.Task["notifyOn"] & string} usual */
    suggest(usual) {
      if (!isChosen) when.value = usual;
    },
  };
}

/** @param {Partial<Host.Task>} task @returns {Part} */
export function timing(task) {
  const zones = Intl.supportedValuesOf("timeZone").map((value) => h("option", { value }));
  const zone = { name: "timezone", list: "zones", placeholder: t("machineZone") };
  const jitter = { name: "jitterSeconds", value: task.jitterSeconds, placeholder: "0" };
  const parts = [
    fields.pair(
      fields.text(t("timezone"), { ...zone, value: task.timezone }),
      fields.instant(t("until"), "until", task.until, t("untilHint")),
      fields.figure(t("jitter"), jitter, t("jitterHint")),
      fields.figure(t("timeout"), { name: "timeoutSeconds", value: task.timeoutSeconds }),
    ),
    retry(task.retry),
    fields.flag(t("catchUp"), "catchUp", task.catchUp ?? true),
  ];
  const element = fold("timing", t("timingOptions"), h("datalist", { id: "zones" }, zones));
  return fields.joined(element, parts);
}

/** @param {Host.Retry} [given] @returns {Part} */
function retry(given) {
  const delay = { name: "retry.delaySeconds", value: given?.delaySeconds, placeholder: "60" };
  const both = fields.pair(
    fields.figure(t("retryTimes"), { name: "retry.times", value: given?.times, placeholder: "0" }),
    fields.figure(t("retryDelay"), delay, t("retryDelayHint")),
  );
  function read() {
    const { "retry.times": times, "retry.delaySeconds": delaySeconds } = both.read();
    const isSet = times !== null || delaySeconds !== null;
    return { retry: isSet ? { times: times ?? 0, delaySeconds: delaySeconds ?? undefined } : null };
  }
  return { element: both.element, read };
}

/** @param {Partial<Host.Task>} task @returns {Part} */
export function modelOptions(task) {
  const models = h("datalist", { id: "models" });
  const model = { name: "modelId", list: "models", placeholder: t("byDefault") };
  const chosenSkills = skills(task.skills);
  const servers = fields.names("mcp", task.mcp ?? []);
  const serverGroup = fields.group(t("mcpServers"), servers.element);
  serverGroup.hidden = !task.mcp?.length;
  const folder = fields.text(t("folder"), { name: "folder", value: task.folder }, t("folderHint"));
  const element = fold("model", t("modelOptions"), models);

  // Listing skills starts a process, so it waits until they are wanted.
  async function offerChoices() {
    const [known, installed] = await Promise.all([call("model.list"), call("skill.list")]);
    const ids = new Set([known.default, ...known.models.map((each) => each.id)]);
    models.append(...[...ids].map((value) => h("option", { value })));
    chosenSkills.offer(installed);
    servers.offer(await call("mcp.list"));
    serverGroup.hidden = !servers.element.hasChildNodes();
  }
  element.addEventListener("toggle", () => offerChoices().catch(complain), { once: true });

  return fields.joined(element, [
    fields.pair(
      fields.text(t("model"), { ...model, value: task.modelId }),
      fields.figure(t("maxIterations"), { name: "maxIterations", value: task.maxIterations }),
      fields.figure(t("dailyTokenLimit"), { name: "dailyTokenLimit", value: task.dailyTokenLimit }),
    ),
    chosenSkills,
    { element: serverGroup, read: servers.read },
    browser(task),
    ...(task.scriptId ? [] : [folder]),
    fields.json(t("outputSchema"), "outputSchema", task.outputSchema, t("outputSchemaHint")),
  ]);
}

/** A script's hosts come from its header. @param {Partial<Host.Task>} task @returns {Part} */
function browser({ scriptId, browserHosts, browserActs }) {
  const hosts = fields.wordList(
    t("browserHosts"),
    "browserHosts",
    browserHosts,
    t("browserHostsHint"),
  );
  const acts = fields.flag(t("browserActs"), "browserActs", !!browserActs);
  const both = fields.joined(h("div", { class: "stack tight" }), scriptId ? [acts] : [hosts, acts]);
  return {
    ...both,
    read: () => ({ ...both.read(), browserActs: acts.read().browserActs || null }),
  };
}

/** @param {Host.Task["skills"]} given */
function skills(given) {
  const all = checkbox(t("allSkills"), { checked: given === "auto" });
  const some = fields.names("skills", Array.isArray(given) ? given : []);
  return {
    element: fields.group(t("skills"), all, some.element),
    read: () => (all.querySelector(":checked") ? { skills: "auto" } : some.read()),
    offer: some.offer,
  };
}
