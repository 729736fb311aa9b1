import { asFailure } from "./errors.js";

/**
 * Post to a port that may have closed without our hearing of it yet.
 * @param {chrome.runtime.Port} port
 * @param {unknown} message
 * @returns {Failure | undefined} Why it could not be sent.
 */
export function post(port, message) {
  try {
    port.postMessage(message);
  } catch (error) {
    return asFailure(error);
  }
}

/**
 * Pass on the host's answer to a call that came through a port.
 * @param {chrome.runtime.Port} port
 * @param {number} id
 * @param {Promise<unknown>} answer
 */
export async function reply(port, id, answer) {
  const error = await answer.then((result) => post(port, { type: "reply", id, result }), asFailure);
  if (error) post(port, { type: "reply", id, error });
}

/** @param {chrome.runtime.Port} port */
export function isOwnPage(port) {
  return port.sender?.url?.startsWith(chrome.runtime.getURL("")) ?? false;
}
