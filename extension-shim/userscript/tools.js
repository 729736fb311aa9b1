/**
 * The functions that a script offers to a model. The host keeps their definitions, and this page
 * their handlers.
 * @param {ReturnType<typeof catcronListeners>} listeners
 */
function catcronTools(listeners) {
  /** @typedef {Map<string, (args: object) => unknown>} Handlers */
  /** By task. @type {Map<string, {handlers: Handlers, joined: Promise<number>}>} */
  const served = new Map();

  /** @param {Handlers} handlers @returns {(call: any) => Promise<unknown>} */
  const dispatcher = (handlers) => async (call) => {
    const handler = handlers.get(call.name);
    if (!handler) throw new Error(`the page has no handler for ${call.name}: reload it`);
    return catcronAsJson(await handler(call.arguments));
  };

  return {
    /**
     * @param {any} tools As the script gave them. The host checks all but the handlers.
     * @param {boolean} [mayLackHandlers] They may be the definitions of a task that was fetched.
     */
    split(tools, mayLackHandlers = false) {
      /** @type {Handlers} */
      const handlers = new Map();
      if (!Array.isArray(tools)) return { definitions: tools, handlers };
      const definitions = tools.map((tool, index) => {
        const { handler, ...definition } = tool ?? {};
        if (typeof handler === "function") handlers.set(definition.name, handler);
        else if (handler !== undefined || !mayLackHandlers) {
          throw catcronError("invalidParams", `tools[${index}].handler: expected a function`);
        }
        return definition;
      });
      return { definitions, handlers };
    },

    /**
     * A task has one server in a page, however often the page asks.
     * @param {string} taskId
     * @param {Handlers} handlers
     */
    async serve(taskId, handlers) {
      if (!handlers.size) return;
      const server = served.get(taskId) ?? {
        handlers,
        joined: listeners.addForTools(taskId, dispatcher(handlers)),
      };
      served.set(taskId, server);
      for (const [name, handler] of handlers) server.handlers.set(name, handler);
      await server.joined.catch((error) => {
        served.delete(taskId);
        throw error;
      });
    },

    /**
     * For one turn of a conversation. Returns the function that ends the loan.
     * @param {string} turnId
     * @param {Handlers} handlers
     */
    lend: (turnId, handlers) => listeners.lend(turnId, dispatcher(handlers)),
  };
}

/**
 * It throws for a value that JSON cannot hold, which would otherwise pass for an empty result.
 * @param {unknown} value
 */
function catcronAsJson(value) {
  return JSON.parse(JSON.stringify(value) ?? "null");
}
