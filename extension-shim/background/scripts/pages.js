/** The scripts that are running: their calls go to the host, and triggers come back. */

import { CodedError, ignore } from "../errors.js";
import * as host from "../host.js";
import { post, reply } from "../ports.js";
import { answerScript } from "./calls.js";
import { inTurn } from "./pacing.js";

// A page that is frozen or stuck loses the trigger to another after this long.
const CLAIM_MS = 2000;

/**
 * @typedef {object} Offer
 * @property {ListenerKind} kind
 * @property {Host.Trigger | Host.Run | ToolEvent} event
 * @property {PromiseWithResolvers<unknown>} outcome
 * @property {ReturnType<typeof setTimeout>} timer
 * @property {boolean} claimed
 */

/** @type {Map<string, Page>} */
const pages = new Map();
let lastOffer = 0;

class Page {
  context = crypto.randomUUID();
  /** @type {Map<number, Offer>} */
  offers = new Map();
  token = "";
  revision = "";
  refused = false;
  // Whether its port takes bytes as they are, or only JSON.
  carriesBytes = false;

  /**
   * @param {chrome.runtime.Port} port
   * @param {boolean} background
   */
  constructor(port, background) {
    this.port = port;
    this.background = background;
  }

  /** @param {FromScript} message */
  receive(message) {
    if (message.type === "open" && !pages.has(this.context)) {
      this.token = message.token;
      this.revision = message.revision;
      this.carriesBytes = message.probe instanceof ArrayBuffer;
      host.connectIfWorking();
      pages.set(this.context, this);
      this.open();
    } else if (message.type === "call" || message.type === "calls") {
      for (const { id, method, params } of message.type === "call" ? [message] : message.calls) {
        reply(this.port, id, answerScript(this, method, params));
      }
    } else if (message.type === "claim") {
      this.grant(message.offer);
    } else if (message.type === "decline") {
      this.withdraw(message.offer);
    } else if (message.type === "overlap") {
      this.withdraw(message.offer, new CodedError("stillRunning", "an earlier callback is going"));
    } else if (message.type === "done") {
      this.offers.get(message.offer)?.outcome.resolve(Promise.try(outcomeOf, message));
    }
  }

  open() {
    const { context, token, background } = this;
    const { url, tab, frameId, documentId } = this.port.sender ?? {};
    const place = background
      ? {}
      : { url, tabId: tab?.id, documentId: frameId ? null : documentId };
    this.refused = false;
    host.request("context.open", { context, token, background, ...place }).catch(() => {
      this.refused = true;
    });
  }

  rejoin() {
    this.open();
    post(this.port, { type: "rejoin" });
  }

  /**
   * The page calls nothing until we accept its claim, so an offer that we take back can never run.
   * @param {ListenerKind} kind
   * @param {Offer["event"]} event
   * @param {number} [overlapMs]
   */
  offer(kind, event, overlapMs) {
    const offer = ++lastOffer;
    /** @type {PromiseWithResolvers<unknown>} */
    const outcome = Promise.withResolvers();
    const timer = setTimeout(() => this.withdraw(offer), CLAIM_MS);
    this.offers.set(offer, { kind, event, outcome, timer, claimed: false });
    post(this.port, { type: "offer", offer, taskId: event.taskId, kind, overlapMs });
    return outcome.promise.finally(() => {
      clearTimeout(timer);
      this.offers.delete(offer);
    });
  }

  /** @param {number} number */
  grant(number) {
    const offer = this.offers.get(number);
    // Too late, but the page is evidently awake: let it listen afresh.
    if (!offer) return void post(this.port, { type: "rejoin" });
    offer.claimed = true;
    post(this.port, { type: "run", offer: number, kind: offer.kind, event: offer.event });
  }

  /** @param {number} number */
  withdraw(number, reason = notDelivered()) {
    const offer = this.offers.get(number);
    if (offer && !offer.claimed) offer.outcome.reject(reason);
  }

  close() {
    pages.delete(this.context);
    for (const { claimed, outcome } of this.offers.values()) {
      outcome.reject(
        claimed
          ? new CodedError("disconnected", "the page closed or froze during the run")
          : notDelivered(),
      );
    }
    inTurn(this.token, () => host.notify("context.close", { context: this.context }));
  }
}

/** @param {Extract<FromScript, {type: "done"}>} done */
function outcomeOf({ value, error, retryAt }) {
  if (error !== undefined) throw new CodedError("browser", String(error), { retryAt });
  return value && JSON.parse(value);
}

/** @param {string | null} context @param {ToScript} message */
function tell(context, message) {
  const page = pages.get(context ?? "");
  if (page) post(page.port, message);
}

function notDelivered() {
  return new CodedError("notDelivered", "the page did not take the trigger");
}

/**
 * @param {chrome.runtime.Port} port
 * @param {boolean} background
 */
export function acceptScript(port, background) {
  const page = new Page(port, background);
  port.onMessage.addListener((message) => page.receive(message));
  port.onDisconnect.addListener(() => {
    ignore(chrome.runtime.lastError);
    page.close();
  });
}

/** Pages of a script that was disabled may be welcome again. */
export function retryRefusedPages() {
  for (const page of pages.values()) if (page.refused) page.rejoin();
}

host.connection.addEventListener("open", () => {
  for (const page of pages.values()) page.rejoin();
});

host.connection.addEventListener("close", () => {
  // The host has written these off, so they must not start now.
  for (const page of pages.values()) for (const offer of page.offers.keys()) page.withdraw(offer);
});

host.serve({
  "task.trigger": ({ context = "", trigger, overlapMs }) =>
    pages.get(context)?.offer("trigger", trigger, overlapMs) ?? Promise.reject(notDelivered()),
  "task.result": ({ context = "", run }) =>
    pages.get(context)?.offer("result", run) ?? Promise.reject(notDelivered()),
  "tool.call": ({ context = "", taskId, turnId = "", ...call }) =>
    pages.get(context)?.offer("tool", { taskId: taskId ?? turnId, ...call }) ??
    Promise.reject(notDelivered()),
  "gm.valueChanged": ({ context, name, value }) => tell(context, { type: "value", name, value }),
  "script.event": ({ context, event }) => tell(context, { type: "event", event }),
});
