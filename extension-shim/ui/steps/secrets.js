// Asking for the secrets that a job's steps name. They go to the keyring, and never into the task.

/** @import {Step} from "./sentence.js" */
import { div, render } from "../lib/dom.js";
import { complain } from "../lib/feedback.js";
import { field, secretInput } from "../lib/forms.js";
import { call } from "../lib/host.js";
import { t } from "../lib/i18n.js";

/** @param {Step[]} steps @returns {Step[]} */
function everyStep(steps) {
  return steps.flatMap((step) => [step, ...(step.do === "if" ? everyStep(step.steps) : [])]);
}

/** @param {() => Step[]} currentSteps */
export function secretFields(currentSteps) {
  const element = div("stack tight");
  /** The host of each, by its name. @type {Map<string, string>} */
  const hosts = new Map();
  /** @type {Set<string>} */
  const saved = new Set();

  /** @param {Host.SecretEntry[]} entries */
  function learn(entries) {
    for (const { name, host } of entries) hosts.set(name, host);
    refresh();
  }

  /** @param {string} name */
  function hostOf(name) {
    const [first] = currentSteps();
    return hosts.get(name) ?? (first?.do === "open" ? URL.parse(first.url)?.hostname : "") ?? "";
  }

  function refresh() {
    const used = everyStep(currentSteps()).flatMap((it) => (it.do === "fill" && it.secret) || []);
    const fields = [...new Set(used)].map((name) => {
      const placeholder = saved.has(name) ? t("secretSaved") : undefined;
      const input = secretInput({ "data-secret": name, placeholder });
      const made = field(t("secretFor", name), input, t("secretHint", hostOf(name)));
      made.dataset.key = name;
      return made;
    });
    element.hidden = !fields.length;
    render(element, fields);
  }

  async function save() {
    for (const input of element.querySelectorAll("input")) {
      const [name, value] = [input.dataset.secret ?? "", input.value];
      if (!value) continue;
      await call("secret.set", { name, host: hostOf(name), value });
      input.value = "";
      saved.add(name);
    }
    refresh();
  }

  call("secret.list").then((entries) => {
    for (const { name } of entries) saved.add(name);
    learn(entries.filter(({ name }) => !hosts.has(name)));
  }, complain);
  return { element, learn, refresh, save };
}
