// The recorder in one page or frame, and the small bar by which the user marks things and ends it.

/** @typedef {{count: number, problem?: string}} RecorderState */

/** @type {{closing: AbortController, show?: (state: RecorderState) => void} | undefined} */
let recorder;

/** Start it, or bring it up to date. With no state, end it. @param {string} css @param {RecorderState | null} state */
function showRecorder(css, state) {
  if (!state) {
    recorder?.closing.abort();
    recorder = undefined;
  } else if (!recorder && !frameElement) {
    // A frame of the page's own origin is heard by that page.
    const closing = new AbortController();
    catcronGestures((gesture) => tellRecorder({ gesture }), closing.signal);
    for (const kind of ["confirm", "decline", "download"]) {
      const tell = () =>
        navigator.userActivation.hasBeenActive && tellRecorder({ gesture: { kind } });
      addEventListener(`catcron-${kind}`, tell, { signal: closing.signal });
    }
    recorder = { closing, show: window === top ? recorderBar(css, closing.signal) : undefined };
  }
  if (state) recorder?.show?.(state);
  return {};
}

/** @param {object} message */
function tellRecorder(message) {
  const recording = { ...message, url: location.href };
  chrome.runtime.sendMessage({ recording }).then(
    (isOn) => isOn || showRecorder("", null),
    () => {},
  );
}

/** @param {string} css @param {AbortSignal} signal */
function recorderBar(css, signal) {
  const t = (/** @type {string} */ key, value = "") => chrome.i18n.getMessage(key, value);

  /** @param {string} label @param {() => void} work */
  function button(label, work, style = "") {
    return Object.assign(overlayPart("button", style, label), {
      onclick: (/** @type {Event} */ event) => event.isTrusted && work(),
      // The cursor stays in the field, and the page's menu stays open.
      onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
    });
  }

  const finish = () => tellRecorder({ end: "done", page: copyWholePage().page });
  const marks = /** @type {const} */ (["expect", "read", "watch"]).map((mark) =>
    button(t(`recordMark_${mark}`), () => catcronPicker(css, { mark })),
  );
  const move = button("⇅", () => bar.classList.toggle("above"));
  move.title = move.ariaLabel = t("recordMoveBar");
  const cancel = button(t("cancel"), () => tellRecorder({ end: "cancel" }));
  const ends = [move, cancel, button(t("recordDone"), finish, "next")];
  const [heading, problem] = [overlayPart("strong", "on-air"), overlayPart("p", "problem")];
  const words = Object.assign(overlayPart("div", "words", heading, problem), { role: "status" });
  const bar = overlayPart("div", "bar", words, overlayPart("div", "buttons", ...marks, ...ends));
  Object.assign(bar, { role: "toolbar", ariaLabel: t("recordJob") });
  for (const type of ["pointerdown", "mousedown", "click"]) {
    bar.addEventListener(type, (event) => event.stopPropagation());
  }
  const { host, layer } = overlayLayer("catcron-recorder", css, bar);
  layer.classList.add("see-through");

  function keepOnTop() {
    bar.hidden = Boolean(document.querySelector("catcron-picker"));
    if (host.parentNode !== overlayHome()) showLayer(host, layer);
  }
  const keeping = setInterval(keepOnTop, 100);
  signal.addEventListener("abort", () => {
    clearInterval(keeping);
    host.remove();
  });

  return (/** @type {RecorderState} */ state) => {
    heading.textContent = t("recording", `${state.count}`);
    problem.textContent = state.problem ?? "";
    keepOnTop();
  };
}
