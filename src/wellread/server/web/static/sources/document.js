// One document, as the library read it.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { lastPart } from "../lib/format.js";
import { render } from "../markdown/render.js";
import { icon } from "../ui/icons.js";
import { isOnWeb, webLink } from "../ui/links.js";
import { live } from "../ui/live.js";
import { facts, page, time } from "../ui/parts.js";

export function documentPage({ query }) {
  return live(() => api.get("documents/content", { uri: query.uri }), view);
}

function view({ uri, title, markdown, fetched_at, format }) {
  const original = isOnWeb(uri) && webLink(uri, "Open the page", icon("out"));
  const about = facts(lastPart(uri), format, ["read ", time(fetched_at)], original);
  return page(title || lastPart(uri), "", about, h("article.card.paper", render(markdown, { topLevel: 2 })));
}
