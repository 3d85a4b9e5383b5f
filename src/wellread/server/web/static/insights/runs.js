// The latest questions, each leading to its trace.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted, duration, modelName } from "../lib/format.js";
import { me } from "../lib/me.js";
import { to } from "../lib/router.js";
import { live } from "../ui/live.js";
import { card, facts, rows, statusBadge, time } from "../ui/parts.js";
import { empty } from "../ui/states.js";

export function runs({ signal }) {
  const none = empty(
    "trace",
    "No traces yet",
    "Every question leaves one: each decision, search and model call.",
  );
  const view = ({ runs: found }) => card({ title: "Traces" }, found.length ? rows(found, run) : none);
  return live(() => api.get("runs"), view, { every: 5, signal });
}

function run({
  id,
  user,
  kind,
  by_agent,
  question,
  status,
  asked_at,
  seconds,
  model,
  steps,
  prompt_tokens,
  completion_tokens,
  rating,
}) {
  const tokens = prompt_tokens + completion_tokens;
  return h(
    "div.grows",
    h("p.title", h("a", { href: to("trace", { id }) }, question), " ", statusBadge(status)),
    facts(
      time(asked_at),
      user !== me.name && user,
      by_agent && "asked again by the agent",
      kind === "write" && "a piece",
      seconds !== null && duration(seconds),
      steps && counted(steps, "step"),
      tokens && counted(tokens, "token"),
      model && modelName(model),
      rating && `rated ${rating} of 5`,
    ),
  );
}
