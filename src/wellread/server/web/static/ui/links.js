import { h } from "../lib/dom.js";
import { lastPart } from "../lib/format.js";
import { to } from "../lib/router.js";

export const isOnWeb = (uri) => /^https?:\/\/\S+$/i.test(uri);

/** The only way out of the app. What is not an http or https address stays plain text. */
export function webLink(uri, ...content) {
  return isOnWeb(uri)
    ? h("a", { href: uri, target: "_blank", rel: "noopener noreferrer" }, content)
    : content;
}

/** To the library's own copy, at the section with this heading. */
export function documentLink(uri, content = lastPart(uri), heading = "") {
  return h("a", { href: to("document", { uri, ...(heading && { heading }) }) }, content);
}
