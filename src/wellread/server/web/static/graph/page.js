// Graph: the library's topics, and the way from one concept to the next.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { go, to } from "../lib/router.js";
import { form, submit } from "../ui/controls.js";
import { documentLink } from "../ui/links.js";
import { live } from "../ui/live.js";
import { card, facts, page, table } from "../ui/parts.js";
import { empty } from "../ui/states.js";
import { drawing } from "./drawing.js";

const NEIGHBOURS = 14;
const MOST_DEFINITIONS = 3;

const conceptLink = (name, look = "a") => h(look, { href: to("graph", { concept: name }) }, name);

export function graphPage({ query }) {
  const box = h("input", {
    type: "search",
    name: "concept",
    value: query.concept,
    placeholder: "Find a concept",
    "aria-label": "Concept",
    "data-first": true,
  });
  const find = ({ concept }) => go(to("graph", concept.trim() && { concept: concept.trim() }));
  const content = query.concept
    ? live(() => around(query.concept), neighbourhood)
    : live(() => api.get("graph"), topics);
  return page(
    "Graph",
    "The names in your sources, and how they connect.",
    form("fields", find, box, submit("Explore")),
    content,
  );
}

function around(name) {
  return api.get("graph/concept", { name, k: NEIGHBOURS }).catch((problem) => {
    if (problem.status === 404) return { missing: problem.message };
    throw problem;
  });
}

function topics({ topics: found }) {
  if (!found.length)
    return empty("graph", "No concepts yet", "They are found in the sources as those are read.");
  const topic = ({ concepts: [first, ...rest], documents }) =>
    h(
      "section.card",
      h("header", h("h2", conceptLink(first)), facts(counted(documents, "document"))),
      h(
        "div.chips",
        rest.map((name) => conceptLink(name, "a.chip")),
      ),
    );
  return h("div.grid", found.map(topic));
}

function neighbourhood({ concept, connections, missing }) {
  const back = h("a.button", { href: to("graph") }, "All topics");
  if (missing) return empty("search", "No such concept", missing, back);
  const { name, aliases, defined_in, passages } = concept;
  const about = facts(
    `in ${counted(passages, "passage")}`,
    aliases.length > 0 && `also ${aliases.join(", ")}`,
    ...defined_in.slice(0, MOST_DEFINITIONS).map((uri) => ["defined in ", documentLink(uri)]),
  );
  const aside = h(
    "div.actions",
    back,
    h("a.button", { href: to("ask", { draft: `Tell me about ${name}` }) }, "Ask about it"),
  );
  const alone = empty("graph", "It stands alone", "No passage connects it to another concept.");
  const row = (each) => [each.relation, conceptLink(each.target), each.passages, documentLink(each.uri)];
  return [
    card({ title: name, summary: about, aside }, connections.length ? drawing(name, connections) : alone),
    connections.length > 0 &&
      card(
        { title: "Connections" },
        table(["Relation", "Concept", "Passages", "Seen in"], connections.map(row)),
      ),
  ];
}
