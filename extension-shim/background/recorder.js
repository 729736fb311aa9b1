/** A recording: the tabs that it follows, and what the user has done in them. The host makes it a job. */

import { callInPage, overlayStyle } from "../page/inject.js";
import { inWords, reasonsLoaded } from "../ui/lib/reasons.js";
import { openDashboard } from "./dashboard.js";
import { asFailure, ignore } from "./errors.js";
import * as host from "./host.js";
import { reportOutcomes } from "./tabs/dialogs.js";
import { listen, runAsPage } from "./tabs/in-tab.js";
import { headerOf, isFileType } from "./tabs/settle.js";

// A page cannot cause these navigations.
const BY_USER = /^(typed|auto_bookmark|generated|keyword)/;

/** @type {Recording | undefined} */
let current;

class Recording {
  /** @type {Host.Gesture[]} */
  gestures = [];
  /** @type {Set<string>} */
  visited = new Set();
  /** Each tab, with the address that it last asked for, before any redirect. @type {Map<number, string>} */
  tabs = new Map();
  /** The page at the latest action. @type {Host.ShownHtml | undefined} */
  before;
  /** Why something that the user did was not recorded. @type {Map<string, Host.Reason>} */
  omitted = new Map();
  /** @type {RecorderState} */
  state = { count: 0 };
  /** The host answers in its own time, and the order must hold. @type {Promise<unknown>} */
  queue = Promise.resolve();
  ended = new AbortController();
  style = overlayStyle();

  /** @param {number} tabId @param {string} url @param {(draft: Host.Draft | null) => unknown} deliver */
  constructor(tabId, url, deliver) {
    this.deliver = deliver;
    this.tabs.set(tabId, url);
    this.gestures.push({ kind: "open", tabId, url });
    const { webNavigation, webRequest, tabs } = chrome;
    /** @param {unknown} event @param {(details: any) => unknown} react @param {unknown[]} more */
    const hear = (event, react, ...more) =>
      listen(
        this.ended.signal,
        event,
        (it) => void (this.tabs.has(it.tabId) && react(it)),
        ...more,
      );
    listen(this.ended.signal, webNavigation.onCreatedNavigationTarget, (created) => {
      if (this.tabs.has(created.sourceTabId)) this.tabs.set(created.tabId, created.url);
    });
    // A work tab is never active.
    listen(this.ended.signal, tabs.onCreated, (tab) => tab.active && this.tabs.set(tab.id, ""));
    listen(this.ended.signal, tabs.onRemoved, (id) => {
      if (this.tabs.delete(id) && !this.tabs.size) this.end(null);
    });
    hear(webNavigation.onBeforeNavigate, (it) => it.frameId || this.tabs.set(it.tabId, it.url));
    hear(webNavigation.onCommitted, (it) => this.onCommitted(it));
    hear(webNavigation.onDOMContentLoaded, (it) => this.showIn(it));
    const filter = { urls: ["http://*/*", "https://*/*"], types: ["main_frame"] };
    hear(webRequest.onBeforeRequest, (it) => this.visited.add(new URL(it.url).origin), filter);
    hear(webRequest.onHeadersReceived, (it) => this.onAnswer(it), filter, ["responseHeaders"]);
  }

  /** @param {chrome.webNavigation.WebNavigationTransitionCallbackDetails} navigation */
  onCommitted({ tabId, frameId, url, transitionType, transitionQualifiers: ways = [] }) {
    if (!url.startsWith("http")) return;
    this.showIn({ tabId, frameId });
    // A page can go back too, but only the user's own stops count.
    const isReturn = ways.includes("forward_back");
    const isTyped = BY_USER.test(transitionType) || ways.includes("from_address_bar");
    if (frameId || ways.includes("client_redirect")) return;
    if (isReturn ? this.gestures.some((it) => it.url === url) : isTyped) {
      const asked = this.tabs.get(tabId);
      this.note({ kind: "open", tabId, url: asked?.startsWith("http") ? asked : url });
    }
  }

  /** @param {{tabId: number, url: string, statusCode: number, responseHeaders?: chrome.webRequest.HttpHeader[]}} answer */
  onAnswer(answer) {
    const { tabId, url, statusCode } = answer;
    const isFile = headerOf(answer, "content-disposition").startsWith("attachment");
    if (statusCode === 200 && (isFile || isFileType(headerOf(answer, "content-type")))) {
      this.note({ kind: "download", tabId, url });
    }
  }

  /** @param {Host.Gesture & Omit<Noticed, "kind">} noticed @param {boolean} [isInFrame] */
  note({ page, number = -1, problem, ...gesture }, isInFrame) {
    return this.inTurn(gesture.tabId, async () => {
      try {
        if (problem) throw new Error(chrome.i18n.getMessage(problem));
        const asked = page && { page, element: number, isInFrame };
        gesture.control = asked && (await host.request("record.describe", asked));
      } catch (error) {
        const { reason, message: text } = asFailure(error);
        if (gesture.kind === "hover") return;
        this.omitted.set(text, reason ?? { code: "", text });
        throw error;
      }
      if (page && !isInFrame) this.before = page;
      const isNew = gesture.element !== this.gestures.at(-1)?.element && gesture.control;
      if (isNew || gesture.pick) this.state = { count: this.state.count + 1 };
      this.gestures.push(gesture);
    });
  }

  /** @param {number} tabId @param {Host.ShownHtml} after */
  finish(tabId, after) {
    return this.inTurn(tabId, async () => {
      const { gestures, before } = this;
      const visited = [...this.visited];
      const draft = await host.request("record.compose", { gestures, visited, before, after });
      this.end({ ...draft, omitted: [...this.omitted.values(), ...draft.omitted] });
    });
  }

  /** @param {number} tabId @param {() => Promise<void>} work */
  inTurn(tabId, work) {
    this.queue = this.queue
      .then(work)
      .catch(async (error) => {
        await reasonsLoaded;
        const { reason, message } = asFailure(error);
        const problem = chrome.i18n.getMessage("recordProblem", inWords(reason ?? message));
        this.state = { ...this.state, problem };
      })
      .then(() => void this.showIn({ tabId }));
  }

  /** @param {{tabId: number, frameId?: number}} place */
  async showIn(place) {
    const css = await this.style;
    const isOn = current === this;
    await callInPage(place, "showRecorder", css, isOn ? this.state : null).catch(ignore);
    if (isOn) await runAsPage(place, reportOutcomes).catch(ignore);
  }

  async showEverywhere() {
    for (const tabId of this.tabs.keys()) {
      const frames = await chrome.webNavigation.getAllFrames({ tabId }).catch(ignore);
      await Promise.all((frames ?? []).map(({ frameId }) => this.showIn({ tabId, frameId })));
    }
  }

  /** @param {Host.Draft | null} draft */
  end(draft) {
    if (current === this) current = undefined;
    this.ended.abort();
    this.showEverywhere();
    this.deliver(draft);
  }
}

/** Its values stay out of the address, which the browser's history would keep. @param {Host.Draft | null} draft */
async function openEditor(draft) {
  if (!draft) return;
  await chrome.storage.session.set({ draft });
  await openDashboard("/recorded");
}

/** @param {number} tabId @param {(draft: Host.Draft | null) => unknown} deliver @param {string} [asked] */
async function start(tabId, deliver, asked) {
  const url = asked ?? (await chrome.tabs.get(tabId)).url ?? "";
  current?.end(null);
  current = new Recording(tabId, url, deliver);
  await current.showEverywhere();
}

/**
 * @param {number} tabId @param {string} url @param {Host.Gesture["kind"]} kind
 * @param {{pick?: Host.Pick, ignore?: Host.Target[]}} picked
 */
export function noteMark(tabId, url, kind, picked) {
  if (current?.tabs.has(tabId)) current.note({ kind, tabId, url, ...picked });
}

chrome.runtime.onMessage.addListener((message, { url: from, tab, frameId }, respond) => {
  if (message?.record && from?.startsWith(chrome.runtime.getURL(""))) {
    // The editor waits for more steps. The popup has closed by then.
    const { tabId, url, isAwaited } = message.record;
    start(tabId, isAwaited ? respond : openEditor, url).then(
      () => isAwaited || respond(null),
      () => respond(null),
    );
    return true;
  }
  if (!message?.recording) return false;
  const { gesture, end, page, url } = message.recording;
  const tabId = tab?.id ?? chrome.tabs.TAB_ID_NONE;
  respond(Boolean(current?.tabs.has(tabId)));
  if (!current?.tabs.has(tabId)) return false;
  if (end === "cancel") current.end(null);
  else if (end) current.finish(tabId, page);
  else current.note({ ...gesture, tabId, url: frameId ? tab?.url : url }, Boolean(frameId));
  return false;
});
