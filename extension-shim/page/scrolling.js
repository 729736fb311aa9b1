// Scrolling, and measuring a page for its picture.

function scrollingRoot() {
  return document.scrollingElement ?? document.documentElement;
}

/** @param {Host.ScrollTab} wanted */
function scrollElement({ direction, selector }) {
  const page = scrollingRoot();
  const box = selector ? requireElement(selector) : page;
  const step = box.clientHeight * 0.8;
  const { scrollTop: from, scrollHeight: bottom } = box;
  const top = { up: from - step, down: from + step, top: 0, bottom }[direction];
  box.scrollTo({ top, behavior: "instant" });
  // A hidden tab draws no frames, and the browser fires this event only with one.
  if (document.hidden) {
    (box === page ? document : box).dispatchEvent(new Event("scroll", { bubbles: box === page }));
  }
  const { scrollTop, scrollHeight, clientHeight } = box;
  const atBottom = scrollTop + clientHeight >= scrollHeight - 1;
  return { scrollTop, scrollHeight, clientHeight, atBottom };
}

/** The part to picture, in the page's own coordinates. @param {Host.CaptureTab} wanted */
function measureArea({ selector, fullPage }) {
  const page = scrollingRoot();
  const view = { x: scrollX, y: scrollY, width: page.clientWidth, height: page.clientHeight };
  if (!selector) {
    return { view, area: fullPage ? { ...view, y: 0, height: page.scrollHeight } : view };
  }
  // It may be out of sight in a box that scrolls.
  const { x, y, width, height } = bringIntoView(requireElement(selector));
  return { view, area: { x: x + scrollX, y: y + scrollY, width, height } };
}

/** @param {Host.MeasureBoxes} wanted */
function measureBoxes({ selectors }) {
  const elements = selectors.map((selector) => (selector ? findElement(selector) : null));
  const { clientWidth, clientHeight } = scrollingRoot();
  const isInSight = (/** @type {DOMRect} */ { top, bottom }) =>
    bottom > 0 && top < clientHeight - 20;
  const first = elements.find(Boolean);
  if (first && !isInSight(first.getBoundingClientRect())) {
    first.scrollIntoView({ block: "center", behavior: "instant" });
  }
  const boxes = elements.map((element) => {
    const box = element?.getBoundingClientRect();
    if (!box?.width || !clientWidth || !isInSight(box)) return null;
    const [left, width] = [box.left / clientWidth, box.width / clientWidth];
    return { left, width, top: box.top / clientHeight, height: box.height / clientHeight };
  });
  return { boxes };
}

/**
 * Scroll the page as near to a point as it goes, and say whether that has been drawn.
 * @param {number | null} left
 * @param {number | null} top
 * @param {boolean} [isBeingShown] Wait although the page is hidden now.
 */
async function showPoint(left, top, isBeingShown) {
  scrollTo({ left: left ?? scrollX, top: top ?? scrollY, behavior: "instant" });
  const frame = () => new Promise(requestAnimationFrame);
  const drawn =
    (isBeingShown || !document.hidden) &&
    (await new Promise((resolve) => {
      frame()
        .then(frame)
        .then(frame)
        .then(() => resolve(true));
      setTimeout(resolve, isBeingShown ? 15_000 : 3000, false);
    }));
  return { x: scrollX, y: scrollY, fullWidth: innerWidth, drawn };
}
