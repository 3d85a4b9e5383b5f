import { Problem } from "./api.js";

/**
 * Does `work` every so many seconds while the tab is in view, until `signal` aborts or `work` returns false.
 */
export async function poll(work, seconds, signal) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    if (signal?.aborted) return;
    if (!document.hidden && (await work().catch(tolerate)) === false) return;
  }
}

/**
 * For work in the background: the next round may well succeed, and the sidebar says when the server is away.
 */
export function tolerate(error) {
  if (!(error instanceof Problem)) throw error;
}
