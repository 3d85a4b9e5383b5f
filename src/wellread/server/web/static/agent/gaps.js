// Topics on which the library fell short.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { me } from "../lib/me.js";
import { to } from "../lib/router.js";
import { live } from "../ui/live.js";
import { badge, card, facts, rows, time } from "../ui/parts.js";
import { empty } from "../ui/states.js";

export function gaps() {
  const summary =
    "Questions that went unanswered or were rated poorly. The agent tries them again when the library changes.";
  const none = empty("check", "No gaps", "When wellread has to say “I don’t know”, the question shows here.");
  const view = ({ gaps: found }) => {
    const aside =
      me.admin &&
      found.some(({ closed }) => !closed) &&
      h("a.button", { href: to("sources") }, "Add a source");
    return card({ title: "Gaps", summary, aside }, found.length ? rows(found, gap) : none);
  };
  return live(() => api.get("gaps"), view);
}

function gap({ topic, closed, questions }) {
  const asked = ({ id, question, reason, asked_at, tries, closed_by }) =>
    h(
      "div.reflection",
      h("a", { href: to("trace", { id }) }, question),
      facts(
        reason,
        time(asked_at),
        tries > 0 && `tried again ${counted(tries, "time")}`,
        closed_by && h("a", { href: to("trace", { id: closed_by }) }, "See the answer"),
      ),
    );
  return h(
    "div.grows",
    h("p.title", topic, " ", closed ? badge("Closed", "good") : badge("Open", "warn")),
    questions.map(asked),
  );
}
