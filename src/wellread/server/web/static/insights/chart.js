// A chart on a card, with its figures in a table for those who cannot see it or want them exactly.

import { fill, h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { tolerate } from "../lib/poll.js";
import { card, table } from "../ui/parts.js";
import { empty, failure } from "../ui/states.js";
import { figure } from "./figure.js";
import { loadPlotly } from "./plotly.js";

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };

export function chart({ title, summary, hint, ...given }, signal) {
  const spec = { format: number, ...given };
  const hasData = spec.series.some(({ values }) => values.some(Boolean));
  if (!hasData) return card({ title, summary }, empty("insights", "Nothing yet", hint));
  const canvas = h("div.chart", { role: "img", "aria-label": `${title}, as a chart. A table follows.` });
  keepDrawn(canvas, spec, signal);
  return card({ title, summary }, canvas, h("details.numbers", h("summary", "As a table"), asTable(spec)));
}

async function keepDrawn(canvas, spec, signal) {
  const Plotly = await loadPlotly().catch((problem) => {
    tolerate(problem);
    canvas.replaceWith(fill(h("div"), failure(problem)));
  });
  if (!Plotly || signal.aborted) return;
  const draw = () => Plotly.react(canvas, { ...figure(spec, canvas), config: CONFIG });
  const sizes = new ResizeObserver(draw); // which also calls it once to begin with
  sizes.observe(canvas);
  addEventListener("themed", draw, { signal });
  signal.addEventListener("abort", () => {
    sizes.disconnect();
    Plotly.purge(canvas);
  });
}

function asTable({ shape, labels, series, format, unit = "" }) {
  const cell = (value) => (value === null ? "–" : format(value) + unit);
  const body = labels.map((name, at) => [name, ...series.map(({ values }) => cell(values[at]))]);
  return table(
    [shape === "rows" || shape === "ring" ? "Name" : "Day", ...series.map(({ name }) => name)],
    body,
  );
}
