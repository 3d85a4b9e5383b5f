// Loads Plotly, which is large, when the first chart is wanted.

import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";

const ADDRESS = "static/plotly.min.js";
const MAP_STYLES = /getElementById\("(\w{64})"\)/;

let loading;

export function loadPlotly() {
  loading ??= load().catch(() => {
    loading = null;
    throw new Problem({
      title: "No chart",
      detail: "The chart library could not be loaded. The figures are in the table.",
    });
  });
  return loading;
}

// Plotly adds two inline style sheets, which the policy would refuse, unless elements with their ids are
// there. What the charts need of the first is in insights.css. The second is for maps, and its id changes
// with each release.
async function load() {
  const source = await (await fetch(ADDRESS)).text();
  const ids = ["plotly.js-style-global", source.match(MAP_STYLES)?.[1]];
  document.head.append(...ids.map((id) => h("template.no-inline-styles", { id })));
  await new Promise((onload, onerror) =>
    document.head.append(h("script", { src: ADDRESS, onload, onerror })),
  );
  return globalThis.Plotly;
}
