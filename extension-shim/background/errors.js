/** A failure with one of the protocol's string codes. */
export class CodedError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {{reason?: Host.Reason, retryAt?: number}} [details] The `data` beside the code.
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
  const message = (error instanceof Error ? error.message : String(error)).toWellFormed();
  if (!(error instanceof CodedError)) return { code: "browser", message };
  return { code: error.code, message, reason: error.details?.reason };
}

/** @param {unknown} _error One that needs no answer, or is dealt with elsewhere. */
export function ignore(_error) {}
