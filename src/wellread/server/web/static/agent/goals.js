// Goals, each with its plan, its way through the states, and what the agent made of it.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { address, counted, duration, label } from "../lib/format.js";
import { to } from "../lib/router.js";
import { live } from "../ui/live.js";
import { badge, card, facts, rows, statusBadge, time } from "../ui/parts.js";
import { empty } from "../ui/states.js";

const VERBS = { fill: "Fill a gap" };

export function goals({ signal }) {
  const none = empty(
    "agent",
    "No goals yet",
    "Each question is a goal. The agent sets its own, too: to refresh a source, fill a gap or learn from ratings.",
  );
  const view = ({ goals: found }) =>
    card({ title: "Goals and reflections" }, found.length ? rows(found, goal) : none);
  return live(() => api.get("goals"), view, { every: 2, signal });
}

function goal({
  id,
  kind,
  subject,
  set_by_agent,
  status,
  state,
  failures,
  due_at,
  plan,
  outcome,
  reflection,
  transitions,
}) {
  const standing =
    status !== "open" ? statusBadge(status) : state === "IDLE" ? badge("Waiting") : statusBadge(state);
  const step = (each) => [
    label(each.state),
    each.seconds !== null && ` ${duration(each.seconds)}`,
    each.cause && ` (${each.cause})`,
  ];
  const entry = (name, content) => content && [h("dt", name), h("dd", content)];
  const summary = h(
    "summary",
    h("p.title", kind === "refresh" || kind === "retry" ? address(subject) : subject, " ", standing),
    facts(
      VERBS[kind] ?? label(kind),
      set_by_agent ? "set by the agent" : "set by a person",
      time(due_at),
      failures > 0 && counted(failures, "failure"),
    ),
    reflection && h("p.reflection", reflection),
  );
  const more = h(
    "dl.pairs",
    entry("Plan", plan.join(" → ")),
    entry("Outcome", outcome),
    entry(
      "States",
      transitions.map((each, at) => [at > 0 && " → ", step(each)]),
    ),
    entry(
      "Trace",
      (kind === "answer" || kind === "write") && h("a", { href: to("trace", { id }) }, "See each step"),
    ),
  );
  return h("details.grows.goal", { "data-key": id }, summary, more);
}
