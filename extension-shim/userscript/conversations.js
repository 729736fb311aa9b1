/**
 * `CAT.agent.conversation` and `CAT.agent.model`.
 * @param {Channel} channel
 * @param {ReturnType<typeof catcronTools>} tools
 */
function catcronConversations(channel, tools) {
  const { call } = channel;
  /** By turn. @type {Map<string, (chunk: Host.Chunk) => void>} */
  const hearers = new Map();
  channel.on("chatChunk", ({ turnId, chunk }) => hearers.get(turnId)?.(chunk));

  /**
   * @param {Host.Conversation} known
   * @param {any[]} ownTools
   * @param {{messages: Host.ChatMessage[]}} [held] An ephemeral one, which only this page has.
   */
  function conversation(known, ownTools, held) {
    const { id } = known;
    let isAnswering = false;

    function requireIdle() {
      if (!isAnswering) return;
      throw catcronError("conflict", "the conversation is still answering: wait for that");
    }

    /** @param {string} turnId @param {unknown} text @param {any} options */
    async function turn(turnId, text, options) {
      requireIdle();
      const given = toolList(options?.tools);
      const others = ownTools.filter(({ name }) => !given.some((tool) => tool?.name === name));
      const { definitions, handlers } = tools.split([...given, ...others]);
      const release = tools.lend(turnId, handlers);
      isAnswering = true;
      try {
        const params = { id, turnId, text, tools: definitions, stream: hearers.has(turnId), held };
        /** @type {Host.TurnResult} */
        const { failure, messages, ...reply } = await call("conversation.chat", params);
        if (held) held.messages = messages;
        else if (!self.title) self.title = (await call("conversation.get", { id }))?.title ?? "";
        if (!failure) return reply;
        const errorCode = failure.errorCode ?? "api_error";
        throw Object.assign(catcronError(failure.code, failure.message), { errorCode });
      } finally {
        isAnswering = false;
        release();
      }
    }

    const self = {
      id,
      title: known.title,
      modelId: known.modelId,
      /** @param {unknown} text @param {unknown} [options] */
      chat: (text, options) => turn(newTurnId(), text, options),
      /** @param {unknown} text @param {unknown} [options] */
      chatStream: async (text, options) => stream((turnId) => turn(turnId, text, options)),
      getMessages: async () =>
        held ? JSON.parse(JSON.stringify(held.messages)) : call("conversation.messages", { id }),
      async clear() {
        requireIdle();
        if (held) held.messages = [];
        else await call("conversation.clear", { id });
        if (!known.taskId) self.title = "";
      },
      async save() {
        if (!held) return;
        requireIdle();
        self.title = (await call("conversation.create", { ...held, id, ephemeral: false })).title;
        held = undefined;
      },
    };
    return self;
  }

  /**
   * The turn starts at once. Leaving the loop over its chunks stops it.
   * @param {(turnId: string) => Promise<object>} start
   */
  function stream(start) {
    const turnId = newTurnId();
    /** @type {object[]} */
    const chunks = [];
    let wake = () => {};
    const push = (/** @type {object} */ chunk) => {
      chunks.push(chunk);
      wake();
    };
    hearers.set(turnId, push);
    const ended = start(turnId)
      .then(
        (reply) => ({ type: "done", ...reply }),
        ({ message, code, errorCode = "api_error" }) => ({
          type: "error",
          error: message,
          errorCode,
          code,
        }),
      )
      .then((last) => {
        hearers.delete(turnId);
        push(last);
      });
    return (async function* () {
      try {
        while (chunks.length || hearers.has(turnId)) {
          if (chunks.length) yield chunks.shift();
          else await new Promise((resolve) => (wake = () => resolve(null)));
        }
      } finally {
        if (hearers.has(turnId)) await call("conversation.stop", { turnId }).catch(() => {});
        await ended;
      }
    })();
  }

  /** @param {unknown} given @returns {any[]} */
  function toolList(given) {
    if (given == null || Array.isArray(given)) return given ?? [];
    throw catcronError("invalidParams", "tools: expected an array");
  }

  // `crypto.randomUUID` is missing on plain http pages.
  const newTurnId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  /** @returns {Promise<Host.Offer>} */
  const offer = () => call("model.offered");

  return {
    conversation: {
      /** @param {any} [options] */
      async create(options) {
        const { tools: given, ...setup } = options ?? {};
        const ownTools = toolList(given);
        tools.split(ownTools);
        const held = setup.ephemeral ? { ...setup, messages: [] } : undefined;
        return conversation(await call("conversation.create", setup), ownTools, held);
      },
      /** @param {unknown} id */
      async get(id) {
        const known = id == null ? null : await call("conversation.get", { id });
        return known && conversation(known, []);
      },
    },
    model: {
      list: async () => (await offer()).models,
      /** @param {unknown} id */
      get: async (id) => (await offer()).models.find((model) => model.id === id) ?? null,
      getDefault: async () => (await offer()).default,
    },
  };
}
