// Moving in from another manager's backup: what it would add, and then adding it.

import { ask, show } from "../lib/dialog.js";
import { div, h, withCode } from "../lib/dom.js";
import { fileChooser } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { dotted, size, t, translated } from "../lib/i18n.js";
import { inWords } from "../lib/reasons.js";
import { button, fold, muted, notice } from "../lib/widgets.js";
import { exposureNotice } from "../tasks/exposure.js";
import { abilities } from "./abilities.js";

// It goes to the host in one message.
const MAX_BYTES = 30_000_000;

export function backupButton() {
  const picker = fileChooser({ accept: ".zip" }, async ([file]) => {
    if (file.size > MAX_BYTES) throw new Error(t("backupTooLarge", size(MAX_BYTES)));
    const zip = new Uint8Array(await file.arrayBuffer()).toBase64();
    confirmImport(await call("data.review", { zip }), zip);
  });
  return [button(t("backupImport"), () => picker.click()), picker];
}

/** @param {Host.BackupReview} review @param {string} zip */
function confirmImport({ scripts = [], models = [], servers = [], tasks = [], leftOut = [] }, zip) {
  const places = (/** @type {string[][]} */ pairs) => pairs.map((pair) => dotted(...pair));
  async function submit() {
    /** @type {Host.Imported} */
    const { warnings = [], secrets = [], ...counts } = await call("data.import", { zip });
    const remarks = [...warnings, ...secrets.map((each) => t("backupEnterAgain", each))];
    show(t("backupImported", counts.scripts, counts.tasks), [
      muted(t("backupSwitchOff")),
      remarks.map((each) => notice("warn", withCode(each))),
    ]);
  }
  ask({
    title: t("backupImport"),
    verb: t("backupVerb"),
    body: [
      scripts.map(scriptPart),
      section(t("model"), places(models)),
      section(t("mcpServers"), places(servers)),
      section(
        t("tab_tasks"),
        tasks.map((it) => dotted(it.name, it.crontab, it.prompt?.slice(0, 300))),
      ),
      section(
        t("backupLeftOut"),
        leftOut.map((it) => `${it.name}: ${inWords(it.why)}`),
      ),
    ],
    submit,
  });
}

/** @param {Host.BackupScript} script */
function scriptPart({ header, enabled, values, exposure }) {
  const name = translated(header.names, header.name);
  const summary = dotted(
    name,
    !enabled && t("scriptDisabled"),
    values > 0 && t("backupValues", values),
  );
  const part = fold(name, summary, abilities(header, []), exposureNotice(exposure), [
    header.warningReasons?.map((each) => notice("warn", inWords(each))),
  ]);
  part.open = true;
  return part;
}

/** @param {string} title @param {string[]} lines */
function section(title, lines) {
  const items = lines.map((line) => h("li", {}, withCode(line)));
  return lines.length > 0 && div("stack tight", h("h3", {}, title), h("ul", {}, items));
}
