// Channels, and how a run's deliveries stand. An address goes to the host and never comes back.

import { ask, confirmDanger } from "../lib/dialog.js";
import { div, h, render } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { checkbox, field, secretInput, select, textIn } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { dotted, t } from "../lib/i18n.js";
import { live } from "../lib/live.js";
import { inWords } from "../lib/reasons.js";
import {
  button,
  card,
  clipped,
  icon,
  iconButton,
  muted,
  notice,
  quietButton,
} from "../lib/widgets.js";

const TASKS_NAMED = 20;

/** @param {AbortSignal} signal */
export function channelsCard(signal) {
  const list = div("stack tight");
  live(async () => {
    /** @type {Host.ChannelEntry[]} */
    const channels = await call("channel.list");
    const add = button([icon("plus"), t("addChannel")], () => openForm(channels));
    render(
      list,
      channels.length ? channels.map(row) : muted(t("noChannels")),
      h("div", { "data-key": "+" }, add),
    );
  }, signal);
  return card(t("channels"), list);
}

/** @param {Host.ChannelEntry} channel */
function row(channel) {
  const { name, pending, error } = channel;
  const test = async () => {
    await call("channel.test", { name });
    toast(t("channelTested", name));
  };
  const facts = [channel.folder ?? channel.service, channel.failures && t("hearsOfFailures")];
  return h(
    "div",
    { class: "channel", "data-key": name },
    h("code", {}, name),
    clipped(dotted(...facts), "muted"),
    quietButton(t("test"), test),
    quietButton(t("edit"), () => openForm([], channel)),
    iconButton("trash", t("removeLabel", name), () => confirmRemoval(name)),
    channel.needsAddress && notice("warn", t("channelNeedsAddress")),
    error && notice("warn", t("channelPending", pending, inWords(channel.reason ?? error))),
  );
}

/** @param {string} name */
async function confirmRemoval(name) {
  const tasks = await call("channel.tasks", { name });
  const more = tasks.length > TASKS_NAMED && t("andMore", tasks.length - TASKS_NAMED);
  const users = tasks.length > 0 && t("channelUsers", dotted(...tasks.slice(0, TASKS_NAMED), more));
  const remove = () => call("channel.remove", { name });
  confirmDanger(t("removeNamed", name), [t("removeChannelConsequence"), users], remove);
}

/** @param {Host.ChannelEntry[]} others @param {Host.ChannelEntry} [channel] */
function openForm(others, channel) {
  const keepsAddress = channel && !channel.folder && !channel.needsAddress;
  const url = secretInput({ name: "url", required: !keepsAddress });
  url.placeholder = keepsAddress ? t("addressUnchanged") : "ntfy://my-secret-topic";
  const folder = h("input", { name: "folder", required: true, value: channel?.folder });
  folder.placeholder = "~/Notes/catcron";
  const inFile = checkbox(t("addressInFile"), { name: "inFile", checked: !!channel?.inFile });
  const address = field(t("channelUrl"), url, t("channelUrlHint"));
  const forService = h("fieldset", { class: "stack tight" }, address, inFile);
  const forFolder = h("fieldset", {}, field(t("channelFolder"), folder, t("channelFolderHint")));
  const kinds = ["toService", "toFolder"].map((value) => [value, t(value)]);
  const kind = select({ onchange: showKind }, kinds, channel?.folder && "toFolder");
  function showKind() {
    forService.hidden = forService.disabled = kind.value === "toFolder";
    forFolder.hidden = forFolder.disabled = kind.value === "toService";
  }
  showKind();
  const named = { name: "name", value: channel?.name, required: true, readonly: !!channel };
  ask({
    title: t(channel ? "editChannel" : "addChannel"),
    verb: t("save"),
    body: [
      field(t("channelName"), h("input", named), t("channelNameHint")),
      field(t("channelKind"), kind),
      forService,
      forFolder,
      checkbox(t("channelFailures"), { name: "failures", checked: !!channel?.failures }),
    ],
    submit(data) {
      const text = (/** @type {string} */ key) => textIn(data, key) ?? undefined;
      const name = String(text("name"));
      if (others.some((other) => other.name === name)) throw new Error(t("channelExists", name));
      // Only what was changed, so that an edit of the settings file meanwhile stands.
      return call("channel.add", {
        name,
        url: text("url"),
        folder: text("folder") === channel?.folder ? undefined : text("folder"),
        failures: data.has("failures") === !!channel?.failures ? undefined : data.has("failures"),
        inFile: data.has("inFile") === !!channel?.inFile ? undefined : data.has("inFile"),
      });
    },
  });
}

/** @param {Host.Run} run */
export function deliveries(run) {
  return run.deliveries?.map(({ channel, status, error, reason }) => {
    const words = t(`delivery_${status}`, channel);
    if (!error) return muted(words);
    return notice(status === "failed" ? "bad" : "warn", `${words} ${inWords(reason ?? error)}`);
  });
}
