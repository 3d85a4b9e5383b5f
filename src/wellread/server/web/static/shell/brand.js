import { h } from "../lib/dom.js";
import { to } from "../lib/router.js";

export function brand() {
  return h("a.brand", { href: to("ask") }, h("img", { src: "static/icon.svg", alt: "" }), "wellread");
}
