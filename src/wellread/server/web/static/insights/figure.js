// What Plotly needs in order to draw each shape of chart, in the colours of the present theme.

import { h } from "../lib/dom.js";

const DAY_MS = 86_400_000;

/** Plotly reads tags in its labels. */
const inert = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("%{", "%&#123;");

export function figure(spec, canvas) {
  const [text, line, paper, ...colours] = ["muted", "line", "surface", "series-1", "series-2"].map((name) =>
    colour(name, canvas),
  );
  const font = { family: getComputedStyle(canvas).fontFamily, size: 12, color: text };
  const axis = {
    fixedrange: true,
    automargin: true,
    zeroline: false,
    showgrid: false,
    gridcolor: line,
    ticklabelstandoff: 6,
  };
  const { data, layout } = (SHAPES[spec.shape] ?? overTime)(spec, colours, axis);
  const common = {
    width: canvas.clientWidth,
    height: canvas.clientHeight,
    margin: { l: 4, r: 12, t: 8, b: 4 },
    font,
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    dragmode: false,
    barmode: "stack",
    barcornerradius: 3,
    showlegend: spec.series.length > 1,
    legend: {
      orientation: "h",
      x: 0,
      y: 1,
      yanchor: "bottom",
      traceorder: "normal",
      itemclick: false,
      itemdoubleclick: false,
    },
    hoverlabel: { bgcolor: paper, bordercolor: line, font },
  };
  return { data, layout: { ...common, ...layout } };
}

const SHAPES = { rows, ring };

function overTime({ shape, labels, series, unit = "", top }, colours, axis) {
  const looks = (color) => ({
    columns: { type: "bar", marker: { color } },
    lines: {
      mode: "lines+markers",
      connectgaps: true,
      cliponaxis: false,
      line: { color, width: 2 },
      marker: { size: 6 },
    },
    area: {
      mode: "lines",
      fill: "tozeroy",
      line: { color, width: 2 },
      fillcolor: color.replace("rgb(", "rgba(").replace(")", ", 0.15)"),
    },
  });
  const data = series.map(({ name, values }, at) => ({
    name,
    x: labels,
    y: values,
    ...looks(colours[at])[shape],
  }));
  const range = [Date.parse(labels[0]) - DAY_MS / 2, Date.parse(labels.at(-1)) + DAY_MS / 2].map((ms) =>
    new Date(ms).toISOString(),
  );
  const highest = Math.max(...series.flatMap(({ values }) => values));
  const isFew = shape !== "lines" && highest <= 4; // or there would be ticks at half a question
  const xaxis = {
    ...axis,
    type: "date",
    range,
    nticks: 6,
    tickformat: "%b %-d",
    hoverformat: "%b %-d",
    showspikes: false,
  };
  const yaxis = {
    ...axis,
    showgrid: true,
    rangemode: "tozero",
    nticks: 5,
    ticksuffix: unit,
    hoverformat: ",.2~f",
  };
  return {
    data,
    layout: {
      xaxis,
      yaxis: { ...yaxis, ...((isFew || top) && { dtick: 1 }), ...(top && { range: [0.8, top + 0.2] }) },
      hovermode: "x unified",
    },
  };
}

function rows({ labels, series: [{ values }], format }, [color], axis) {
  const ROOM = 5; // rows, so that a lone bar is not as tall as the chart
  const at = labels.map((_, index) => index);
  const bars = {
    type: "bar",
    orientation: "h",
    x: values,
    y: at,
    width: 0.6,
    marker: { color },
    hoverinfo: "skip",
  };
  const figures = {
    text: values.map((value) => ` ${format(value)}`),
    textposition: "outside",
    cliponaxis: false,
  };
  const xaxis = { ...axis, visible: false, range: [0, Math.max(...values) * 1.25] };
  const yaxis = {
    ...axis,
    tickvals: at,
    ticktext: labels.map(inert),
    range: [Math.max(labels.length, ROOM) - 0.5, -0.5],
  };
  return { data: [{ ...bars, ...figures }], layout: { xaxis, yaxis } };
}

function ring({ labels, series: [{ values }], format }, colors) {
  const named = labels.map((name, at) => `${inert(name)}: ${format(values[at])}`);
  const data = [
    {
      type: "pie",
      hole: 0.7,
      sort: false,
      labels: named,
      values,
      marker: { colors },
      textinfo: "none",
      hoverinfo: "skip",
    },
  ];
  return {
    data,
    layout: { showlegend: true, legend: { x: 1, y: 0.5, itemclick: false, itemdoubleclick: false } },
  };
}

/** A variable holds the colours of both themes, and only using it picks one. */
function colour(name, within) {
  const probe = within.appendChild(h("i"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
