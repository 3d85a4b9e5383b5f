// The headline figures, and which charts are drawn from which statistics.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { compact, counted, duration, label, modelName, number, percent } from "../lib/format.js";
import { to } from "../lib/router.js";
import { live } from "../ui/live.js";
import { card, table } from "../ui/parts.js";
import { empty } from "../ui/states.js";
import { chart } from "./chart.js";

const PERIODS = [7, 30, 90];
const ASK_FIRST = "It fills in as questions are asked.";

export function overview({ query, signal }) {
  const days = PERIODS.find((each) => each === Number(query.days)) ?? 30;
  const period = (each) =>
    h("a", { href: to("insights", { days: each }), "aria-current": each === days && "true" }, `${each} days`);
  const view = (stats) => [
    figures(stats),
    h(
      "div.grid",
      charts(stats).map((each) => chart(each, signal)),
    ),
    tools(stats),
  ];
  return [
    h("nav.segments", { "aria-label": "Period" }, PERIODS.map(period)),
    live(() => api.get("stats", { days }), view),
  ];
}

function figures(stats) {
  const figure = (name, value, note) =>
    h("div.card", h("dt", name), h("dd", h("b", value), h("span.muted", note)));
  const rated = stats.ratings.reduce((sum, { count }) => sum + count, 0);
  const answered = stats.statuses.find(({ name }) => name === "answered")?.count ?? 0;
  return h(
    "dl.figures",
    figure("Documents", number(stats.documents), counted(stats.passages, "passage")),
    figure("Questions", number(stats.questions), `${number(answered)} answered`),
    figure("Median time", duration(stats.median_seconds), `slowest 5%: ${duration(stats.p95_seconds)}`),
    figure("Unsupported", percent(stats.unsupported_share), "of answers"),
    figure("Rating", stats.mean_rating?.toFixed(1) ?? "–", counted(rated, "rating")),
    figure(
      "Tokens",
      compact(stats.prompt_tokens + stats.completion_tokens),
      `${compact(stats.completion_tokens)} written`,
    ),
  );
}

function charts(stats) {
  const daily = (shape, fields) => ({
    shape,
    labels: stats.series.map(({ day }) => day),
    series: Object.entries(fields).map(([field, name]) => ({
      name,
      values: stats.series.map((day) => day[field]),
    })),
  });
  const ranked = (items, name, { naming = label, field = "count" } = {}) => ({
    shape: "rows",
    labels: items.map((item) => naming(item.name ?? item.state)),
    series: [{ name, values: items.map((item) => item[field]) }],
  });
  const handedOver = stats.escalations.map(({ name, count }) => `${name} (${count})`).join(", ");
  const share = {
    shape: "ring",
    labels: ["The agent", "People"],
    series: [
      { name: "Share", values: stats.agent_share === null ? [] : [stats.agent_share, 1 - stats.agent_share] },
    ],
  };
  return [
    {
      title: "Questions",
      summary: "Asked each day",
      hint: ASK_FIRST,
      ...daily("columns", { questions: "Questions" }),
    },
    {
      title: "Growth of the library",
      summary: "Documents held",
      hint: "Add a source to begin.",
      ...daily("area", { documents: "Documents" }),
    },
    {
      title: "Latency",
      summary: "Time to answer",
      hint: ASK_FIRST,
      unit: " s",
      ...daily("lines", { median_seconds: "Median", p95_seconds: "95th percentile" }),
    },
    {
      title: "Tokens",
      summary: "Read and written by chat models",
      hint: "No chat model was called.",
      ...daily("columns", { prompt_tokens: "Read", completion_tokens: "Written" }),
    },
    {
      title: "Ratings over time",
      summary: "The mean of each day",
      hint: "Rate an answer with the stars beneath it.",
      top: 5,
      ...daily("lines", { mean_rating: "Rating" }),
    },
    {
      title: "Age of cited evidence",
      summary: "How old a passage was when it was cited",
      hint: ASK_FIRST,
      ...ranked(stats.evidence_ages, "Citations"),
    },
    {
      title: "Time in each state",
      summary: `Over the goals of ${counted(stats.goal_days, "day")}`,
      hint: ASK_FIRST,
      format: duration,
      ...ranked(stats.states, "Time", { field: "seconds" }),
    },
    {
      title: "Who set the goals",
      summary: stats.goals.map(({ name, count }) => `${count} to ${name}`).join(", "),
      hint: ASK_FIRST,
      format: percent,
      ...share,
    },
    {
      title: "Model routing",
      summary: handedOver ? `Handed over: ${handedOver}` : "Answers by the model that wrote them",
      hint: ASK_FIRST,
      ...ranked(stats.models, "Answers", { naming: modelName }),
    },
    {
      title: "Outcomes",
      summary: "How questions ended",
      hint: ASK_FIRST,
      ...ranked(stats.statuses, "Questions"),
    },
  ];
}

function tools({ tools: used, traced }) {
  const row = ({ name, calls, failures, median_ms, p95_ms }) => [
    h("code", name),
    number(calls),
    number(failures),
    duration(median_ms / 1000),
    duration(p95_ms / 1000),
  ];
  const content = used.length
    ? table(["Tool", "Calls", "Failures", "Median", "95th percentile"], used.map(row))
    : empty("insights", "Nothing yet", ASK_FIRST);
  return card(
    { title: "Tool use", summary: used.length > 0 && `In the latest ${counted(traced, "question")}` },
    content,
  );
}
