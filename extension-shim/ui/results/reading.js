// Telling the engine which results the user has seen.

import { call } from "../lib/host.js";

// A dashboard may be left open, so a result on screen counts only once the user is there.
const SIGNS_OF_LIFE = ["pointermove", "pointerdown", "keydown", "wheel"];
const IDS_A_CALL = 5000;

/** @param {AbortSignal} signal */
export function readingMarks(signal) {
  /** @type {WeakMap<Element, string[]>} */
  const runsOf = new WeakMap();
  /** @type {Set<Element>} */
  const inView = new Set();
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) inView.add(target);
      else inView.delete(target);
    }
  });

  function markSeen() {
    const ids = [...inView].flatMap((element) => runsOf.get(element) ?? []);
    for (const element of inView) observer.unobserve(element);
    inView.clear();
    // If this fails they stay unread, and a lost host has a banner of its own.
    if (ids.length) call("run.markRead", { ids: ids.slice(0, IDS_A_CALL) }).catch(() => {});
  }
  for (const name of SIGNS_OF_LIFE) addEventListener(name, markSeen, { signal, passive: true });
  signal.addEventListener("abort", () => observer.disconnect());

  /** @param {Element} element @param {string[]} ids Those that it shows. */
  return (element, ids) => {
    runsOf.set(element, ids);
    observer.observe(element);
  };
}
