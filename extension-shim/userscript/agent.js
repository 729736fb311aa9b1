/**
 * The namespaces of `CAT.agent`, by the grant that gives each.
 * @param {Channel} channel
 * @param {ReturnType<typeof catcronListeners>} listeners
 * @param {ReturnType<typeof catcronTools>} tools
 * @returns {Record<string, Record<string, (...args: any[]) => Promise<unknown>>>}
 */
function catcronAgent({ call }, listeners, tools) {
  /**
   * Send the options without their handlers, which this page then serves.
   * @param {any} options
   * @param {boolean} isUpdate
   * @param {(plain: unknown) => Promise<Host.Task>} send
   */
  async function withTools(options, isUpdate, send) {
    if (!options?.tools) return send(options);
    const { definitions, handlers } = tools.split(options.tools, isUpdate);
    const task = await send({ ...options, tools: definitions });
    if (task.tools?.length) await tools.serve(task.id, handlers);
    return task;
  }

  /** @param {string} path @param {string} [format] */
  async function read(path, format) {
    const file = await call("opfs.read", { path, format });
    if (format !== "blob") return file;
    return { ...file, data: new Blob([Uint8Array.fromBase64(file.data)], { type: file.mimeType }) };
  }

  return {
    task: {
      create: (options) => withTools(options, false, (plain) => call("task.create", plain)),
      list: () => call("task.list"),
      get: async (id) => (await call("task.get", { id })) ?? undefined,
      update: (id, given) =>
        withTools(given, true, (changes) => call("task.update", { id, changes })),
      remove: (id) => call("task.remove", { id }),
      runNow: async (id) => void (await call("task.runNow", { id })),
      run: (id, options) => call("task.run", { ...options, id }),
      addListener: listeners.add,
      addResultListener: listeners.addForResults,
      removeListener: listeners.remove,
      listRuns: (id, limit) => call("task.listRuns", { id, limit }),
    },
    dom: {
      navigate: (url, options) => call("dom.navigate", { ...options, url }),
      readPage: (options) => call("dom.readPage", options),
      waitFor: (selector, options) => call("dom.waitFor", { ...options, selector }),
      listTabs: () => call("dom.listTabs"),
      click: (selector, options) => call("dom.click", { ...options, selector }),
      fill(selector, given, options) {
        const value = ["number", "boolean"].includes(typeof given) ? `${given}` : given;
        return call("dom.fill", { ...options, selector, value });
      },
      scroll: (direction, options) => call("dom.scroll", { ...options, direction }),
      executeScript: (code, options) => call("dom.executeScript", { ...options, code }),
      startMonitor: async (tabId) => void (await call("dom.monitor", { action: "start", tabId })),
      stopMonitor: (tabId) => call("dom.monitor", { action: "stop", tabId }),
      async peekMonitor(tabId) {
        const { dialogs, addedNodes } = await call("dom.monitor", { action: "peek", tabId });
        const [dialogCount, nodeCount] = [dialogs.length, addedNodes.length];
        return { hasChanges: dialogCount + nodeCount > 0, dialogCount, nodeCount };
      },
      screenshot: (options) => call("dom.screenshot", options),
    },
    opfs: {
      async write(path, content, format) {
        if (!(content instanceof Blob)) return call("opfs.write", { path, content, format });
        return call("opfs.write", {
          path,
          content: `data:;base64,${await catcronBase64(content)}`,
        });
      },
      read,
      readAttachment: async (id) => ({ id, ...(await read(id, "blob")) }),
      list: (path) => call("opfs.list", { path }),
      delete: (path) => call("opfs.delete", { path }),
    },
  };
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function catcronBase64(blob) {
  return new Promise((resolve, reject) => {
    // Firefox keeps the bytes of a page's Blob from a user script, but not its data URL.
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,").slice(1).at(-1) ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
