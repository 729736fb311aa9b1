// Addresses within the dashboard, such as `#/task/ID/run/ID` and `#/tasks?group=failing`.

export function currentRoute() {
  const [path, query] = location.hash.split(/\?(.*)/);
  const [, page, id = "", part, which] = path.split("/");
  const [runId, line] = part === "line" ? [undefined, which] : [which];
  return { page: page ?? "", id, part, runId, line, query: new URLSearchParams(query) };
}

/** @param {string} taskId @param {string} [runId] */
export function taskRoute(taskId, runId) {
  return `#/task/${taskId}${runId ? `/run/${runId}` : ""}`;
}

/** @param {string} scriptId @param {string} [line] */
export function scriptRoute(scriptId, line) {
  return `#/script/${scriptId}${line ? `/line/${line}` : ""}`;
}

/** @param {Record<string, string>} query */
export function tasksRoute(query) {
  return withQuery("#/tasks", query);
}

/** @param {Record<string, string>} query */
export function resultsRoute(query) {
  return withQuery("#/results", query);
}

/** @param {string} route @param {Record<string, string>} query */
function withQuery(route, query) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  return given.size ? `${route}?${given}` : route;
}
