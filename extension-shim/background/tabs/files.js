/** Fetching a file with the user's logins. A redirect is the host's to allow. */

import { asFailure, CodedError, ignore } from "../errors.js";
import { fetchOnce, readUpTo } from "../gm/http-hop.js";
import * as host from "../host.js";
import { isFileType } from "./settle.js";

export const MAX_FILE_BYTES = 25_000_000;
const TOO_LARGE = "the file is over 25 MB";

/** @param {Host.ReadFile} params @returns {Promise<Host.Download | null>} */
async function fetchFile({ url, timeout, anyAnswer }) {
  const asked = { url: new URL(url), method: "GET", headers: new Map(), body: null };
  const signal = AbortSignal.timeout(timeout);
  const answer = await fetchOnce({ ...asked, anonymous: false, nocache: true, signal });
  const [{ status, location }, headers] = [answer, new Map(answer.headers)];
  const contentType = headers.get("content-type") ?? "";
  if (!anyAnswer && (status >= 300 || !isFileType(contentType))) {
    answer.body?.cancel().catch(ignore);
    return null;
  }
  if (Number(headers.get("content-length")) > MAX_FILE_BYTES) {
    answer.body?.cancel().catch(ignore);
    throw new CodedError("limitExceeded", TOO_LARGE);
  }
  const bytes = await new Blob((await readUpTo(answer.body, MAX_FILE_BYTES)).pieces).bytes();
  const disposition = headers.get("content-disposition") ?? "";
  return { url, status, location, contentType, disposition, body: bytes.toBase64() };
}

host.serve({
  "tab.readFile": (params) =>
    fetchFile(params).catch((error) => {
      if (error instanceof CodedError) throw new CodedError(error.code, TOO_LARGE);
      if (!params.anyAnswer) return null;
      throw new CodedError("network", `the file did not arrive: ${asFailure(error).message}`);
    }),
});
