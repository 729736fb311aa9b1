/** A background script's `WebSocket`s. The host approves each address, as for a request. */

import { CodedError } from "../errors.js";
/** @import {Caller} from "../scripts/calls.js" */
import { askHost, serveScripts } from "../scripts/calls.js";

const MAX_SOCKETS_A_PAGE = 100;
const MAX_UNREAD_MESSAGES = 10_000;

/** @type {WeakMap<Caller, Map<number, {socket: WebSocket, events: ReadableStreamDefaultReader}>>} */
const byPage = new WeakMap();

/** @param {{id: number, url: string, protocols?: string | string[]}} wanted @param {Caller} caller */
async function open({ id, url, protocols }, caller) {
  await askHost(caller, "gm.approveRequest", { url: url.replace(/^ws/i, "http") });
  const own = byPage.get(caller) ?? new Map();
  if (!byPage.has(caller)) {
    byPage.set(caller, own);
    caller.port?.onDisconnect.addListener(() => {
      for (const { socket } of own.values()) socket.close();
    });
  }
  if (own.size >= MAX_SOCKETS_A_PAGE) {
    throw new CodedError("limitExceeded", `a script may have ${MAX_SOCKETS_A_PAGE} sockets`);
  }
  const socket = Object.assign(new WebSocket(url, protocols), { binaryType: "arraybuffer" });
  own.set(id, { socket, events: eventsOf(socket).getReader() });
}

/** @param {WebSocket} socket */
function eventsOf(socket) {
  return new ReadableStream({
    start(stream) {
      socket.onopen = () => stream.enqueue({ type: "open", protocol: socket.protocol });
      socket.onerror = () => stream.enqueue({ type: "error" });
      socket.onclose = ({ code, reason, wasClean }) =>
        stream.enqueue({ type: "close", code, reason, wasClean });
      socket.onmessage = ({ data }) => {
        const isText = typeof data === "string";
        const content = isText ? { text: data } : { base64: new Uint8Array(data).toBase64() };
        stream.enqueue({ type: "message", ...content });
        if (Number(stream.desiredSize) < -MAX_UNREAD_MESSAGES) socket.close();
      };
    },
  });
}

/** @param {number} id @param {Caller} caller */
function find(id, caller) {
  const found = byPage.get(caller)?.get(id);
  if (!found) throw new CodedError("disconnected", "the socket is closed");
  return found;
}

serveScripts({
  "socket.open": open,
  async "socket.next"({ id }, caller) {
    const { value } = await find(id, caller).events.read();
    if (value.type === "close") byPage.get(caller)?.delete(id);
    return value;
  },
  "socket.send": ({ id, text, base64 }, caller) =>
    find(id, caller).socket.send(text ?? Uint8Array.fromBase64(base64)),
  "socket.close": ({ id, code, reason }, caller) => find(id, caller).socket.close(code, reason),
});
