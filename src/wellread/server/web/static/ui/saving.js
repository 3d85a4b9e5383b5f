// Taking text out of the app.

import { h } from "../lib/dom.js";
import { toast } from "./toast.js";

const LONGEST_NAME = 60;

export function download(title, suffix, type, content) {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["wellread"];
  const href = URL.createObjectURL(new Blob([content], { type: `${type};charset=utf-8` }));
  h("a", { href, download: `${words.join("-").slice(0, LONGEST_NAME)}.${suffix}` }).click();
  URL.revokeObjectURL(href);
}

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied.");
  } catch {
    toast("The browser does not let this page copy. Select the text, and copy it by hand.");
  }
}
