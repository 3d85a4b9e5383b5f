// The documents, a page at a time, or the passages that a search finds.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clipped, counted, lastPart, place } from "../lib/format.js";
import { go, to } from "../lib/router.js";
import { plainText } from "../markdown/render.js";
import { form, submit } from "../ui/controls.js";
import { documentLink } from "../ui/links.js";
import { live } from "../ui/live.js";
import { card, facts, rows, time } from "../ui/parts.js";
import { empty } from "../ui/states.js";

const PAGE_SIZE = 25;
const HITS = 10;
const LONGEST_SNIPPET = 280;

export function documents({ query }) {
  const box = h("input", {
    type: "search",
    name: "q",
    value: query.q,
    placeholder: "Search the whole library",
    "aria-label": "Search",
    "data-first": true,
  });
  const search = form(
    "fields",
    ({ q }) => go(to("sources/documents", q.trim() && { q })),
    box,
    submit("Search"),
  );
  return [search, query.q ? hits(query.q) : listing(query.source, Number(query.offset) || 0)];
}

function listing(source, offset) {
  const turn = (text, by) =>
    h(
      "a.button",
      { href: to("sources/documents", { ...(source && { source }), offset: Math.max(0, offset + by) }) },
      text,
    );
  const row = ({ uri, title, fetched_at }) =>
    h(
      "div.grows",
      h("p.title", documentLink(uri, title || undefined)),
      facts(lastPart(uri), ["read ", time(fetched_at)]),
    );

  function view({ documents: found, total }) {
    const title = source ? `Documents of ${lastPart(source)}` : "Documents";
    if (!found.length)
      return card(
        { title },
        empty("document", "No documents", "They appear here as their sources are read."),
      );
    const summary = `${offset + 1} to ${offset + found.length} of ${counted(total, "document")}`;
    const pager = [
      offset > 0 && turn("Previous", -PAGE_SIZE),
      offset + found.length < total && turn("Next", PAGE_SIZE),
    ];
    return card({ title, summary }, rows(found, row), h("div.actions", pager));
  }

  return live(() => api.get("documents", { source, offset, limit: PAGE_SIZE }), view);
}

function hits(query) {
  const row = (hit) =>
    h(
      "div.grows",
      h("p.title", documentLink(hit.uri, place(hit), hit.heading)),
      h("p.muted", clipped(plainText(hit.text), LONGEST_SNIPPET)),
    );
  const none = empty("search", "Nothing found", "Try other words, or add a source that covers this.");
  const view = ({ hits: found }) => card({ title: "Best passages" }, found.length ? rows(found, row) : none);
  return live(() => api.post("search", { query, k: HITS }), view);
}
