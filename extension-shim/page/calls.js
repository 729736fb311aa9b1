// What the extension may call in a page. Each gives an object, since nothing means a failure.

const PAGE_FUNCTIONS = {
  readSource,
  readShown,
  digestShown,
  describeElement,
  actOn,
  checkEditor,
  scrollElement,
  measureArea,
  measureBoxes,
  showPoint,
  showRecorder,
  ping: () => ({}),
  pick: (/** @type {string} */ css, /** @type {Errand | null} */ errand) =>
    catcronPicker(css, errand) ?? {},
};

/**
 * The browser does not carry an exception back, so it goes as a value.
 * @param {keyof typeof PAGE_FUNCTIONS} name @param {string} args As JSON.
 */
function answerCall(name, args) {
  try {
    return Reflect.apply(PAGE_FUNCTIONS[name], undefined, JSON.parse(args));
  } catch (error) {
    const { code, message } = error instanceof PageError ? error : new PageError("browser", error);
    return { failure: { code, message } };
  }
}
