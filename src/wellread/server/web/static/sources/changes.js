// What has changed in the sources, and the answers that this has undone.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { lastPart } from "../lib/format.js";
import { to } from "../lib/router.js";
import { documentLink } from "../ui/links.js";
import { live } from "../ui/live.js";
import { card, facts, rows, statusBadge, time } from "../ui/parts.js";
import { empty } from "../ui/states.js";

const MOST_SECTIONS = 6;

export function changes() {
  const none = empty(
    "clock",
    "Nothing has changed",
    "When a refresh finds a page added, changed or removed, it shows here.",
  );
  const view = ({ changes: found }) => card({ title: "Changes" }, found.length ? rows(found, change) : none);
  return live(() => api.get("changes"), view);
}

export function staleAnswers() {
  const none = empty(
    "check",
    "Every answer still holds",
    "If a source stops saying what an answer quoted, it shows here.",
  );
  const view = ({ answers }) =>
    card({ title: "Stale answers" }, answers.length ? rows(answers, staleAnswer) : none);
  return live(() => api.get("stale"), view);
}

function change({ uri, title, kind, at, sections }) {
  const section = (each) => `${each.heading.split(" > ").at(-1) || "The opening"} ${each.kind}`;
  const more = sections.length > MOST_SECTIONS && `${sections.length - MOST_SECTIONS} more`;
  return h(
    "div.grows",
    h("p.title", kind === "removed" ? title : documentLink(uri, title), " ", statusBadge(kind)),
    facts(time(at), lastPart(uri), ...sections.slice(0, MOST_SECTIONS).map(section), more),
  );
}

function staleAnswer({ id, question, asked_at, claims }) {
  const claim = ({ verdict, uri, old, new: now }) =>
    h(
      "div.difference",
      facts(statusBadge(verdict), now ? documentLink(uri) : lastPart(uri)),
      h("p", h("b", "Was"), h("del", old)),
      h("p", h("b", "Now"), now ? h("ins", now) : h("span.muted", "Nothing stands in its place.")),
    );
  return [
    h(
      "div.grows",
      h("p.title", h("a", { href: to("trace", { id }) }, question)),
      facts(["asked ", time(asked_at)]),
      claims.map(claim),
    ),
    h("a.button", { href: to("ask", { draft: question }) }, "Ask again"),
  ];
}
