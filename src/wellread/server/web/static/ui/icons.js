import { svg } from "../lib/dom.js";

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

// Strokes on a grid of 24.
const PATHS = {
  ask: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-7l-5 4v-4a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
  sources: "M4 4h4v16H4zM8 7h4v13H8zM13.5 7l3.7-1 3.6 13-3.7 1z",
  write: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  agent: `${circle(12, 12, 2.5)}M20 12a8 8 0 1 1-3-6.2M17.5 2.5v3.8h-3.8`,
  graph: `${circle(6, 7, 2.5)}${circle(18, 6, 2.5)}${circle(13, 18, 2.5)}M8.5 6.8l7-.6M7.4 9.2l4.2 6.6M17 8.4l-3 7.2`,
  insights: "M4 4v16h16M9 16v-5M13.5 16V7M18 16v-3",
  search: `${circle(11, 11, 6.5)}M16 16l4.5 4.5`,
  document: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h4",
  site: `${circle(12, 12, 9)}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  folder: "M3 5h6l2 3h10v11H3z",
  send: "M12 19V5M6 11l6-6 6 6",
  stop: "M7 7h10v10H7z",
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 12.5l4.5 4.5L19 7",
  menu: "M4 7h16M4 12h16M4 17h16",
  refresh: "M20 12a8 8 0 1 1-2.5-5.8L20 8.5M20 4v4.5h-4.5",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  upload: "M12 15V4M7.5 8.5L12 4l4.5 4.5M4 15v5h16v-5",
  download: "M12 4v11M7.5 10.5L12 15l4.5-4.5M4 15v5h16v-5",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  out: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  warning: "M12 4l9 16H3zM12 10.5v4M12 17.3v.2",
  clock: `${circle(12, 12, 9)}M12 7v5l3 2`,
  star: "M12 3.5l2.6 5.5 6 .8-4.4 4.1 1.1 6-5.3-2.9-5.3 2.9 1.1-6L3.4 9.8l6-.8z",
  trace: "M4 6h9M8 12h9M13 18h7",
  light: `${circle(12, 12, 4)}M12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4`,
  dark: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  system: `${circle(12, 12, 8.5)}M12 3.5v17M12 8h7M12 12h8.5M12 16h7`,
  leave: "M10 4H4v16h6M9 12h11M16 8l4 4-4 4",
};

export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
}
