// A run's events as a timeline, which grows as they arrive.

import { fill, h } from "../lib/dom.js";
import { clipped, counted, duration, label, modelName, number, place } from "../lib/format.js";

const BEST_RESULTS = 3;
const LONGEST_LINE = 300;
const TOOLS = { search: "Searching", read_section: "Reading a section", neighbours: "Following the graph" };
const PURPOSES = {
  rewrite: "Looking for other words",
  split: "Splitting the question",
  follow_up: "Reading the conversation",
  summary: "Summing up the conversation",
  critique: "Reviewing the answer",
  revise: "Writing again",
  sql: "Writing a query",
  step: "Choosing a step",
  plan: "Planning",
  reflect: "Thinking again",
  outline: "Outlining",
};

const line = (text, tone = "muted") => text && h(`p.${tone}`, clipped(text, LONGEST_LINE));

function callText(name, given) {
  return `${name}(${Object.entries(given)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
    .join(", ")})`;
}

// The events that open a step, as its title and its lines.
const OPENINGS = {
  understood: ({ question }) => ["Taken as", line(question)],
  recalled: ({ answers, background }) => [
    "Remembering",
    [...answers, ...background].map(({ text }) => line(text)),
  ],
  decided: ({ about, choice, reason }) => [`${label(about)}: ${choice}`, line(reason)],
  planned: ({ plan, faults }) => [
    "Plan",
    planLines(plan?.steps ?? []),
    faults.map((fault) => line(fault, "bad")),
  ],
  reviewed: ({ by, approved, tool_name }) => [`${by} ${approved ? "approved" : "denied"} ${tool_name}`],
  tool_started: ({ tool_name, arguments: given }) =>
    Object.hasOwn(TOOLS, tool_name)
      ? [TOOLS[tool_name], given.query && line(`“${given.query}”`)]
      : [`Using ${tool_name}`, line(callText(tool_name, given), "call")],
  model_started: ({ model, purpose }) => [PURPOSES[purpose] ?? "Writing", line(modelName(model))],
  outlined: ({ title, headings }) => [`Outline: ${title}`, line(headings.join(" · "))],
  drafted: ({ heading, written, lost }) => [
    `Drafted: ${heading}`,
    written > 0 && line(`${lost} of ${written} sentences lost`),
  ],
};

// The events that close one, as its further lines.
const CLOSINGS = {
  tool_finished: ({ evidence, error, unknown_names }) => [
    results(evidence),
    error ? line(error, "bad") : !evidence.length && line("Nothing found", "warn"),
    unknown_names.length > 0 && line(`Nowhere in the library: ${unknown_names.join(", ")}`, "warn"),
  ],
  model_finished: ({ prompt_tokens, completion_tokens, reply, dropped, error }) => [
    line(`${counted(prompt_tokens, "token")} in, ${number(completion_tokens)} out`),
    line(reply, "reply"),
    dropped.map((sentence) => line(`Dropped: ${sentence}`, "warn")),
    line(error, "bad"),
  ],
};

export class Timeline {
  element = h("ol.steps");
  #unfinished = [];
  #question;

  constructor(events = []) {
    for (const event of events) this.add(event);
  }

  /** Returns the title of the step, if the event begins work that takes time. */
  add(event) {
    const [subject, moment] = event.type.split("_");
    const key = `${subject} ${event.tool_name ?? event.model}`;
    if (moment === "finished") return this.#close(key, event);
    if (event.type === "started") this.#question = event.question;
    if (!OPENINGS[event.type] || (event.type === "understood" && event.question === this.#question)) return;
    const [title, ...lines] = OPENINGS[event.type](event);
    const step = h("li", h("strong", title), lines);
    this.element.append(step);
    if (moment !== "started") return;
    step.className = "unfinished";
    this.#unfinished.push({ key, step });
    return title;
  }

  #close(key, event) {
    const at = this.#unfinished.findIndex((each) => each.key === key);
    if (at < 0) return;
    const [{ step }] = this.#unfinished.splice(at, 1);
    step.className = event.error ? "failed" : "done";
    fill(
      step,
      h("span.took", duration(event.latency_ms / 1000)),
      ...step.children,
      CLOSINGS[event.type](event),
    );
  }
}

function results(evidence) {
  const names = [...new Set(evidence.map((item) => (item.kind === "tool" ? item.text : place(item))))];
  const more = names.length > BEST_RESULTS && line(`and ${names.length - BEST_RESULTS} more`);
  return [names.slice(0, BEST_RESULTS).map((name) => line(name, "found")), more];
}

function planLines(steps) {
  return steps.map((step) => {
    if (step.tool) return line(callText(step.tool, step.arguments), "call");
    const branch = (title, inner) => inner.length > 0 && [line(title), h("div.branch", planLines(inner))];
    if (step.parallel) return branch("At once:", step.parallel);
    if (step.for_each) return branch(`For each of ${step.for_each}:`, step.do);
    const test = [step.when, step.test.replace("_", " "), step.value].join(" ").trim();
    return [branch(`If ${test}:`, step.then), branch("Otherwise:", step.otherwise)];
  });
}
