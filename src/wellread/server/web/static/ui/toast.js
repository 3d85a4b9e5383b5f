import { h } from "../lib/dom.js";

const SHOWN_FOR_MS = 6000;

/** Screen readers announce only what is added to a region that was already on the page. */
export const toasts = h("div.toasts", { role: "status" });

export function toast(text) {
  const one = h("p", text);
  toasts.replaceChildren(one);
  setTimeout(() => one.remove(), SHOWN_FOR_MS);
}
