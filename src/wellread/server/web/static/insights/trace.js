// How one answer came about.

import { answerView } from "../answers/answer.js";
import { Timeline } from "../answers/steps.js";
import { api, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted, duration, label, modelName } from "../lib/format.js";
import { button } from "../ui/controls.js";
import { live } from "../ui/live.js";
import { card, facts, page, statusBadge } from "../ui/parts.js";
import { download } from "../ui/saving.js";
import { empty } from "../ui/states.js";

export function tracePage({ query }) {
  return live(() => api.get(path`answers/${query.id}/trace`), view);
}

function view({ events }) {
  const [{ id, question, strategy }] = events;
  // A run that waited for approval has finished more than once.
  const answer = events.findLast(({ type }) => type === "finished")?.answer;
  const save = () => download(`trace ${id}`, "json", "application/json", JSON.stringify({ events }, null, 2));
  const none = empty("warning", "No answer", "The run failed, was stopped, or is still going.");
  return page(
    question,
    "",
    h(
      "div.toolbar",
      facts(`strategy ${strategy}`, ...(answer ? totals(answer) : [])),
      button("JSON", save, { symbol: "download" }),
    ),
    answer?.steps.length > 0 && card({ title: "Where the time went" }, spending(answer.steps)),
    card({ title: "Steps" }, new Timeline(events).element),
    card(
      { title: "Answer", aside: answer && statusBadge(answer.status) },
      answer ? answerView(answer) : none,
    ),
  );
}

function totals({ usage, model, risk }) {
  const { seconds, model_calls, prompt_tokens, completion_tokens, cost } = usage;
  return [
    duration(seconds),
    modelName(model),
    model_calls && counted(model_calls, "model call"),
    model_calls && counted(prompt_tokens + completion_tokens, "token"),
    cost && `cost ${cost.toFixed(4)}`,
    `risk ${risk.toFixed(2)}`,
  ];
}

function spending(steps) {
  const max = Math.max(1, ...steps.map(({ latency_ms }) => latency_ms));
  const row = ({ action, tool_name, latency_ms }) => {
    const name = label(tool_name ?? action);
    return [
      h("span", name),
      h("progress", { max, value: latency_ms, "aria-label": name }),
      h("span.muted", duration(latency_ms / 1000)),
    ];
  };
  return h("div.spending", steps.map(row));
}
