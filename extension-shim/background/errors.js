/** A failure with one of the protocol's string codes. */
export class CodedError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {object} [details] More for the host, beside the code.
   */
  constructor(code, message, details) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

/**
 * @param {unknown} error
 * @returns {Failure}
 */
export function asFailure(error) {
  const code = error instanceof CodedError ? error.code : "browser";
  return { code, message: (error instanceof Error ? error.message : String(error)).toWellFormed() };
}

/** @param {unknown} _error One that needs no answer, or is dealt with elsewhere. */
export function ignore(_error) {}
