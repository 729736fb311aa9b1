/**
 * Telling the user of a script's errors, each with its line in the author's file.
 * @param {Channel} channel
 * @param {Host.Injection} injection
 * @param {ReturnType<typeof catcronLog>} log
 */
function catcronErrors(channel, { script, code, lines, libraryLines = [] }, log) {
  // An error that keeps happening is told again after this long, since it may have been dismissed.
  const REPEAT_MS = 10_000;
  const MOST_AT_A_TIME = 20;
  const ownFrames = new RegExp(`catcron-${script.id}\\.user\\.js:(\\d+)`, "g");
  /** @type {Set<string>} */
  const recent = new Set();
  /** @type {{error: unknown, line?: number, library?: string} | undefined} */
  let syntax;
  let isProbing = false;

  /** The lines of its stack. Those past the file's last are in a `@require`. @param {any} error */
  const frames = (error) =>
    [...String(error?.stack).matchAll(ownFrames)].map(([, line]) => Number(line));

  /** Text has no stack, so its line is known only if a single one throws it. @param {string} text */
  function lineThatThrows(text) {
    const throws = /\b(?:throw|reject\s*\()\s*(["'`])(.*?)\1/;
    const found = code
      .split("\n", lines)
      .flatMap((line, index) => (throws.exec(line)?.[2] === text ? index + 1 : []));
    return found.length === 1 ? found[0] : undefined;
  }

  /** @param {any} error */
  function lineOf(error) {
    if (syntax && error === syntax.error) return syntax.line;
    if (typeof error === "string") return lineThatThrows(error);
    return frames(error).find((line) => line <= lines);
  }

  /** Chromium gives a syntax error's line only to a listener of this world. @param {any} error */
  function lineOfSyntaxError(error) {
    let line = error.lineNumber;
    if (line === undefined) {
      const hear = (/** @type {ErrorEvent} */ event) => {
        line = event.lineno;
        event.preventDefault();
      };
      isProbing = true;
      addEventListener("error", hear);
      reportError(error);
      removeEventListener("error", hear);
      isProbing = false;
    }
    if (line <= lines) return line;
    // A bracket that is never closed is noticed just after the file's end.
    return line === lines + 1 || !script.requires.length ? lines : undefined;
  }

  /** Each `@require`, with the first and the last of its lines in the code. */
  function libraries() {
    let last = lines + 1;
    return libraryLines.map((count, at) => {
      last += count;
      return { url: script.requires[at], first: last - count + 1, last };
    });
  }

  /** An open bracket is noticed far from its place, so each is compiled by itself. */
  function libraryThatDoesNotCompile() {
    const all = code.split("\n");
    return libraries().find(({ first, last }) => {
      try {
        // biome-ignore lint/security/noGlobalEval: the user has confirmed it, and it is not run.
        return !globalThis.eval(`(function () {${all.slice(first - 1, last).join("\n")}\n})`);
      } catch {
        return true;
      }
    })?.url;
  }

  /** @param {any} error */
  function libraryOf(error) {
    if (syntax && error === syntax.error) return syntax.library;
    const [line] = frames(error);
    return libraries().find(({ first, last }) => line >= first && line <= last)?.url;
  }

  /** @param {any} error */
  function inWords(error) {
    const [line, library] = [lineOf(error), libraryOf(error)];
    const kind = error?.name ? `${error.name}: ` : "";
    const place = library ? `, in @require ${library}` : "";
    const words = `${kind}${catcronDescribe(error)}${place}`.toWellFormed();
    return line ? `${words} (line ${line})` : words;
  }

  /** @param {string} message @param {boolean} [inRun] */
  function send(message, inRun) {
    log.flush();
    return channel.call("script.report", { message, inRun });
  }

  /** @param {unknown} error */
  function report(error) {
    log.print.error(`${script.name}:`, error);
    if (recent.size >= MOST_AT_A_TIME) return;
    const message = inWords(error);
    if (recent.has(message)) return;
    recent.add(message);
    const forget = () => recent.delete(message);
    send(message).then(() => catcronLater(forget, REPEAT_MS), forget);
  }

  /** @param {Event} event @param {unknown} error */
  function reportIfOwn(event, error) {
    if (isProbing || !event.isTrusted) return;
    if (script.background || frames(error).length) report(error);
  }

  addEventListener("error", (event) => reportIfOwn(event, event.error));
  addEventListener("unhandledrejection", (event) => reportIfOwn(event, event.reason));

  return {
    report,

    /** Of compiling the script. @param {unknown} error */
    reportSyntax(error) {
      const library = libraryThatDoesNotCompile();
      syntax = { error, library, line: library ? undefined : lineOfSyntaxError(error) };
      report(error);
    },

    /** One that has failed a run, and so belongs in that run's log. @param {unknown} error */
    reportInRun(error) {
      if (error instanceof CatcronRetryError) return log.write("warn", [inWords(error)]);
      log.print.error(`${script.name}:`, error);
      send(inWords(error), true).catch(() => {});
    },
  };
}
