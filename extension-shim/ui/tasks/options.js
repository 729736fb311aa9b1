// The parts of the task form that most tasks can leave as they are.

/** @import {Part} from "./fields.js" */
import { div, h } from "../lib/dom.js";
import { complain } from "../lib/feedback.js";
import { checkbox, group, isChecked, suggestions } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";
import { fold } from "../lib/widgets.js";
import * as fields from "./fields.js";

/** Who hears of a run, and of which. @param {Partial<Host.Task>} task */
export function telling(task) {
  const notify = fields.flag(task, "notify", t("byNotification"));
  const deliver = fields.names("deliver", task.deliver ?? []);
  const choices = ["always", "news", "error"].map((value) => [value, t(`notifyOn_${value}`)]);
  const when = fields.choice(task, "notifyOn", Object.fromEntries(choices));
  when.ariaLabel = t("notifyOn");
  let isChosen = false;
  when.oninput = () => (isChosen = true);
  call("channel.list").then(deliver.offer, complain);
  return {
    element: group(t("tellMe"), "row", when, notify.element, deliver.element),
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
  const zones = suggestions(Intl.supportedValuesOf("timeZone"));
  const element = fold("timing", t("timingOptions"), h("datalist", { id: "zones" }, zones));
  return fields.joined(element, [
    fields.pair(
      fields.text(task, "timezone", t("timezone"), {
        list: "zones",
        placeholder: t("machineZone"),
      }),
      fields.deadline(task, "until", t("until"), { hint: t("untilHint") }),
      fields.figure(task, "jitterSeconds", t("jitter"), {
        placeholder: "0",
        hint: t("jitterHint"),
      }),
      fields.figure(task, "timeoutSeconds", t("timeout")),
    ),
    retry(task),
    fields.flag(task, "catchUp", t("catchUp")),
    ...(task.assistant ? [] : [fields.flag(task, "shared", t("shared"))]),
  ]);
}

/** @param {Partial<Host.Task>} task @returns {Part} */
function retry(task) {
  const delay = { placeholder: "60", hint: t("retryDelayHint") };
  const both = fields.pair(
    fields.figure(task, "retry.times", t("retryTimes"), { placeholder: "0" }),
    fields.figure(task, "retry.delaySeconds", t("retryDelay"), delay),
  );
  function read() {
    const keys = fields.keysOf(both);
    return { retry: keys && { times: 0, ...keys } };
  }
  return { element: both.element, read };
}

/** @param {Partial<Host.Task>} task */
export function modelOptions(task) {
  const models = h("datalist", { id: "models" });
  const chosenSkills = skills(task.skills);
  const servers = fields.names("mcp", task.mcp ?? []);
  const serverGroup = group(t("mcpServers"), "row", servers.element);
  serverGroup.hidden = !task.mcp?.length;
  const element = fold("model", t("modelOptions"), models);

  // Listing skills starts a process, so it waits until they are wanted.
  async function offerChoices() {
    const [known, installed] = await Promise.all([call("model.list"), call("skill.list")]);
    const ids = new Set([known.default, ...known.models.map((each) => each.id)]);
    models.append(...suggestions(ids));
    chosenSkills.offer(installed);
    servers.offer(await call("mcp.list"));
    serverGroup.hidden = !servers.element.hasChildNodes();
  }
  element.addEventListener("toggle", () => offerChoices().catch(complain), { once: true });

  const folder = fields.text(task, "folder", t("folder"), { hint: t("folderHint") });
  const hosts = fields.optional(
    fields.wordList(task, "browserHosts", t("browserHosts"), { hint: t("browserHostsHint") }),
  );
  const acts = fields.flag(task, "browserActs", t("browserActs"));
  const all = fields.joined(element, [
    fields.pair(
      fields.text(task, "modelId", t("model"), { list: "models", placeholder: t("byDefault") }),
      fields.figure(task, "maxIterations", t("maxIterations")),
      fields.figure(task, "dailyTokenLimit", t("dailyTokenLimit")),
    ),
    chosenSkills,
    { element: serverGroup, read: servers.read },
    // A script's hosts come from its header, and its folder is its own.
    fields.joined(div("stack tight"), task.scriptId ? [acts] : [hosts, acts]),
    ...(task.scriptId ? [] : [folder]),
    fields.json(task, "outputSchema", t("outputSchema"), { hint: t("outputSchemaHint") }),
  ]);
  // A job's editor has the hosts, which its steps need too.
  return { ...all, showHosts: hosts.show };
}

/** @param {Host.Task["skills"]} given */
function skills(given) {
  const all = checkbox(t("allSkills"), { checked: given === "auto" });
  const some = fields.names("skills", Array.isArray(given) ? given : []);
  return {
    element: group(t("skills"), "row", all, some.element),
    read: () => (isChecked(all) ? { skills: "auto" } : some.read()),
    offer: some.offer,
  };
}
