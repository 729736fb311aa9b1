// What the user has chosen in the picker, and what the host makes of it.

/** @param {Errand | null} errand @param {(offer: Offer | null) => void} show */
function catcronChoice(errand, show) {
  /** @type {Element | undefined} */
  let part;
  /** Each with all that it stands for. @type {{element: Element, covers: Element[]}[]} */
  let ignored = [];
  /** The page's elements, as the host last saw them. @type {Element[]} */
  let numbered = [];
  /** @type {Promise<Host.Proposal | undefined>} */
  let latest = Promise.resolve(undefined);

  /** @returns {Promise<{result?: Host.Proposal, problem?: string}>} */
  async function askHost() {
    const { page, elements } = copyWholePage();
    numbered = elements;
    const describe = {
      page,
      part: elements.indexOf(/** @type {Element} */ (part)),
      ignored: ignored.map(({ element }) => elements.indexOf(element)),
      readAs: errand?.mark === "expect" ? "text" : errand?.readAs,
    };
    return chrome.runtime.sendMessage({ describe });
  }

  function propose() {
    show({ picks: [] });
    /** @type {typeof latest} */
    const asked = askHost().then(({ result, problem }) => {
      if (latest !== asked) return latest;
      for (const [at, numbers] of result?.covered.entries() ?? []) {
        ignored[at].covers = numbers.map((number) => numbered[number]);
      }
      show({ picks: result?.picks ?? [], problem });
      return result;
    });
    latest = asked;
  }

  /** A page that draws itself again puts new elements in the place of those picked. */
  function followRedraw() {
    if (!part || [part, ...ignored.map((each) => each.element)].every((it) => it.isConnected))
      return;
    const { elements } = takeSnapshot(document.body, []);
    const anew = (/** @type {Element} */ old) =>
      old.isConnected ? old : (elements[numbered.indexOf(old)] ?? document.body);
    part = anew(part);
    ignored = ignored.map((it) => ({ element: anew(it.element), covers: it.covers.map(anew) }));
    numbered = elements;
  }

  return {
    get part() {
      return part;
    },
    covered: () => ignored.flatMap(({ covers }) => covers),
    lastIgnored: () => ignored.at(-1)?.element,
    followRedraw,

    /** @param {Element} element */
    choose(element) {
      [part, ignored] = [element, []];
      propose();
    },

    /** @param {Element} element */
    toggleIgnored(element) {
      const others = ignored.filter(({ covers }) => !covers.some((it) => isShownIn(it, element)));
      const isNew = others.length === ignored.length;
      ignored = isNew ? [...ignored, { element, covers: [element] }] : others;
      propose();
    },

    /** @param {Element} element */
    ignoreInstead(element) {
      ignored[ignored.length - 1] = { element, covers: [element] };
      propose();
    },

    /** Whether it was taken. @param {Host.Pick} [chosen] */
    async send(chosen) {
      const proposal = await latest;
      if (!proposal) return false;
      const picked = { pick: chosen ?? proposal.picks[0], ignore: proposal.ignore };
      show({ picks: [] });
      const { problem } = await chrome.runtime.sendMessage({ picked, errand });
      if (problem) show({ picks: proposal.picks, problem });
      return !problem;
    },
  };
}

/** @param {Element} outer @param {Element | null} element */
function isShownIn(outer, element) {
  for (let at = element; at; at = shownParent(at)) if (at === outer) return true;
  return false;
}
