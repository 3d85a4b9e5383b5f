// One document, as the library read it.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { lastPart } from "../lib/format.js";
import { plainText, render } from "../markdown/render.js";
import { icon } from "../ui/icons.js";
import { isOnWeb, webLink } from "../ui/links.js";
import { live } from "../ui/live.js";
import { facts, page, time } from "../ui/parts.js";

export function documentPage({ query }) {
  const load = () => api.get("documents/content", { uri: query.uri });
  return live(load, (stored) => view(stored, query.heading));
}

function view({ uri, title, markdown, fetched_at, format }, heading = "") {
  const original = isOnWeb(uri) && webLink(uri, "Open the page", icon("out"));
  const about = facts(lastPart(uri), format, ["read ", time(fetched_at)], original);
  const text = render(markdown, { topLevel: 2 });
  const wanted = plainText(heading.split(" > ").at(-1));
  const section = [...text.querySelectorAll("h2, h3, h4, h5, h6")].find(
    (each) => each.textContent === wanted,
  );
  requestAnimationFrame(() => section?.scrollIntoView());
  return page(title || lastPart(uri), "", about, h("article.card.paper", text));
}
