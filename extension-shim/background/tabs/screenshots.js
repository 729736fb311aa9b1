/** Pictures of a tab. Firefox draws any tab; Chromium only the one in front of a window. */

import { CodedError, ignore } from "../errors.js";
import * as host from "../host.js";
import { getPageTab, getTab, runInTab, sleep } from "./in-tab.js";
import { isWorkTab } from "./work-tabs.js";

const MAX_SIDE_PIXELS = 16_000;
// Chromium allows two captures a second.
const CAPTURE_GAP_MS = 550;
const CAPTURE_LIMIT_MS = 10_000;
const WINDOWS_TRIED = 6;
const WINDOW_MS = 1000;
const NOT_DRAWN = "the browser does not draw the tab's window";

/** @typedef {Host.CaptureTab} Wanted */
/** @typedef {{x: number, y: number, width: number, height: number}} Area */

/** @typedef {(() => Promise<unknown>) | undefined} Mover Puts the tab in a new window. */

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let gap = Promise.resolve();

/** @param {Wanted} wanted */
async function screenshot(wanted) {
  await getPageTab(wanted.tabId);
  if ("captureTab" in chrome.tabs) return draw(wanted);
  const picture = queue.then(() => withOwnWindows(wanted));
  queue = picture.catch(ignore);
  return picture;
}

/**
 * @param {Wanted} wanted
 * @returns {Promise<{area: Area, view: Area}>}
 */
async function measure(wanted) {
  const { tabId, selector } = wanted;
  const { area, view } = await runInTab(tabId, "measureArea", wanted);
  if (area.width < 1 || area.height < 1) {
    throw new CodedError(
      "conflict",
      `${selector ?? "the page"} is not shown, so it has no picture`,
    );
  }
  if (Math.max(area.width, area.height) > MAX_SIDE_PIXELS) {
    throw new CodedError("limitExceeded", "a picture may be 16,000 pixels a side; give a selector");
  }
  return { area, view };
}

/** @param {Wanted} wanted */
async function draw(wanted) {
  const { area, view } = await measure(wanted);
  const options = { format: "jpeg", quality: wanted.quality, rect: area, scale: 1 };
  /** @type {string} */
  const dataUrl = await Reflect.get(chrome.tabs, "captureTab")(wanted.tabId, options);
  if (wanted.selector) await runInTab(wanted.tabId, "showPoint", view.x, view.y);
  return dataUrl.slice(dataUrl.indexOf(",") + 1);
}

/** A work tab moves to unfocused windows for the while. The user's tabs stay put. @param {Wanted} wanted */
async function withOwnWindows(wanted) {
  const { tabId } = wanted;
  if (!(await isWorkTab(tabId))) return stitch(wanted);
  const { windowId } = await getTab(tabId);
  const { width, height } = await chrome.windows.get(windowId);
  let ownWindow = windowId;
  try {
    return await stitch(wanted, async () => {
      const made = await chrome.windows.create({ tabId, focused: false, width, height });
      ownWindow = made?.id ?? ownWindow;
    });
  } finally {
    if (ownWindow !== windowId) {
      await chrome.tabs
        .move(tabId, { windowId, index: -1 })
        // The tab was alone in its window, which closed when it left.
        .catch(() => chrome.windows.update(ownWindow, { state: "minimized" }))
        .catch(ignore);
    }
  }
}

/**
 * Chromium stops drawing a window that others cover, and would then give its last picture again.
 * It does draw a new window for a moment, so a covered tab gets one for each screenful.
 * @param {number} tabId @param {number | null} x @param {number | null} y @param {Mover} move
 */
async function drawAt(tabId, x, y, move) {
  const atOnce = await runInTab(tabId, "showPoint", x, y, false);
  if (atOnce.drawn && (await getTab(tabId)).active) return atOnce;
  if (!move) {
    throw new CodedError(
      "conflict",
      `tabId: Chromium cannot picture tab ${tabId}, which is hidden`,
    );
  }
  const drawing = runInTab(tabId, "showPoint", x, y, true);
  drawing.catch(ignore);
  for (let tries = 0; tries < WINDOWS_TRIED; tries++) {
    await move();
    const shown = await Promise.race([drawing, sleep(WINDOW_MS)]);
    if (shown?.drawn) return shown;
  }
  throw new CodedError("timeout", NOT_DRAWN);
}

/** Scroll through the area, a screenful at a time, each with any fixed header. @param {Wanted} wanted @param {Mover} [move] */
async function stitch(wanted, move) {
  const { tabId, quality } = wanted;
  // The tab may just have changed its size.
  await drawAt(tabId, null, null, move);
  const { area, view } = await measure(wanted);
  const canvas = new OffscreenCanvas(Math.round(area.width), Math.round(area.height));
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  try {
    for (let top = 0; top < area.height; top += view.height) {
      for (let left = 0; left < area.width; left += view.width) {
        const shown = await drawAt(tabId, area.x + left, area.y + top, move);
        const screen = await capture(tabId);
        const scale = screen.width / shown.fullWidth;
        const [x, y] = [Math.round(shown.x - area.x), Math.round(shown.y - area.y)];
        const { width, height } = view;
        pen.drawImage(screen, 0, 0, width * scale, height * scale, x, y, width, height);
        screen.close();
      }
    }
  } finally {
    await runInTab(tabId, "showPoint", view.x, view.y).catch(ignore);
  }
  const jpeg = await canvas.convertToBlob({ type: "image/jpeg", quality: quality / 100 });
  return new Uint8Array(await jpeg.arrayBuffer()).toBase64();
}

/** The browser pictures a window, so the tab must be in front of it throughout. @param {number} tabId */
async function capture(tabId) {
  await gap;
  const { windowId } = await getTab(tabId);
  let displaced = false;
  /** @param {{tabId: number, windowId: number}} front */
  const onActivated = (front) => {
    displaced ||= front.windowId === windowId && front.tabId !== tabId;
  };
  const isInFront = async () => {
    const tab = await getTab(tabId);
    return tab.active && tab.windowId === windowId && !displaced;
  };
  chrome.tabs.onActivated.addListener(onActivated);
  try {
    const dataUrl =
      (await isInFront()) &&
      (await Promise.race([
        chrome.tabs.captureVisibleTab(windowId, { format: "png" }),
        sleep(CAPTURE_LIMIT_MS),
      ]));
    if (!(await isInFront())) throw new CodedError("conflict", "another tab came to the front");
    if (!dataUrl) throw new CodedError("timeout", NOT_DRAWN);
    const bytes = Uint8Array.fromBase64(dataUrl.slice(dataUrl.indexOf(",") + 1));
    return await createImageBitmap(new Blob([bytes]));
  } finally {
    chrome.tabs.onActivated.removeListener(onActivated);
    gap = sleep(CAPTURE_GAP_MS);
  }
}

host.serve({ "tab.screenshot": screenshot });
