/** The scripts that the host wants to run here. */

import * as host from "../host.js";
import { retryRefusedPages } from "./pages.js";
import { registerScripts } from "./registration.js";
import { runInSandboxes } from "./sandboxes.js";

/** @type {Map<string, Host.Injection>} */
let known = new Map();

/** @param {Host.Injection[]} injections */
function run(injections) {
  known = new Map(injections.map((injection) => [injection.script.id, injection]));
  retryRefusedPages();
  runInSandboxes(injections.filter(({ script }) => script.background));
  return registerScripts(injections.filter(({ script }) => !script.background));
}

host.serve({
  "scripts.put": ({ injection }) => void known.set(injection.script.id, injection),
  "scripts.keep": ({ ids }) => run(ids.flatMap((id) => known.get(id) ?? [])),
});
