// Back and Forward return to where the user was: the same scroll, and the same link in focus.

/** @type {Map<string, {top: number, link: string | null}>} */
const places = new Map();
let visit = "";
/** @type {string | null} */
let link = null;

history.scrollRestoration = "manual";
addEventListener("focusin", ({ target }) => {
  if (target instanceof Element) link = target.closest("main a")?.getAttribute("href") ?? null;
});

/**
 * Call as the address changes, while the page that is left is still in view.
 * @returns where the user was, if they have been at this step of the history before
 */
export function changePlace() {
  places.set(visit, { top: scrollY, link });
  visit = history.state?.visit ?? crypto.randomUUID();
  history.replaceState({ visit }, "");
  return places.get(visit);
}

/**
 * A view fills as the engine answers, so this goes on until it is there or the user acts.
 * @param {ReturnType<typeof changePlace>} place @param {Element} main @param {AbortSignal} signal
 */
export function returnTo(place, main, signal) {
  scrollTo(0, 0);
  if (!place) return;
  const observer = new MutationObserver(() => {
    const found = [...main.querySelectorAll("a")].find(
      (a) => a.getAttribute("href") === place.link,
    );
    if (place.link) found?.focus({ preventScroll: true });
    scrollTo(0, place.top);
    if (Math.abs(scrollY - place.top) < 1 && (found || !place.link)) stop();
  });
  const stop = () => observer.disconnect();
  observer.observe(main, { childList: true, subtree: true });
  for (const name of ["keydown", "pointerdown", "wheel"]) addEventListener(name, stop, { signal });
  signal.addEventListener("abort", stop);
}
