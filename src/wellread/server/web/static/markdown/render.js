// Markdown as elements.

import { h } from "../lib/dom.js";
import { parse } from "./blocks.js";
import { inline } from "./inline.js";

/**
 * `spans` are parts of the source to pick out, in order, as `{ start, end, wrap }`. One may cross several
 * elements, so `wrap(text)` is called for each run of it. `mark(n, at)` may give a node for a citation's
 * "[n]".
 */
export function render(markdown, { spans = [], mark = () => null, topLevel = 3 } = {}) {
  const pen = { words: (text, at) => pickOut(text, at, spans), mark, topLevel, openLevels: [] };
  return h("div.prose", elements(parse(markdown), pen));
}

/** The words alone, on one line. */
export function plainText(markdown) {
  const blocks = render(markdown).querySelectorAll("p, pre, th, td");
  return [...blocks].map((block) => block.textContent).join(" ");
}

const elements = (blocks, pen) => blocks.map((block) => ELEMENTS[block.kind](block, pen));

const ELEMENTS = {
  paragraph: (block, pen) => h("p", inline(block, pen)),
  heading(block, pen) {
    // An excerpt may begin at any level, and a screen reader's outline should skip none.
    pen.openLevels = [...pen.openLevels.filter((level) => level < block.level), block.level];
    return h(`h${Math.min(6, pen.topLevel + pen.openLevels.length - 1)}`, inline(block, pen));
  },
  rule: () => h("hr"),
  quote: ({ blocks }, pen) => h("blockquote", elements(blocks, pen)),
  code({ lines }, pen) {
    const code = lines.map(({ text, at }, index) => [index > 0 && "\n", pen.words(text, at)]);
    return h("pre", { tabindex: 0 }, h("code", code));
  },
  list({ start, items }, pen) {
    const entries = items.map((blocks) => h("li", elements(blocks, pen)));
    return start ? h("ol", { start }, entries) : h("ul", entries);
  },
  table({ head, rows }, pen) {
    const row = (tag, cells) => h("tr", ...cells.map((cell) => h(tag, inline(cell, pen))));
    const body = rows.map((cells) => row("td", cells));
    return h("div.scrolls", { tabindex: 0 }, h("table", h("thead", row("th", head)), h("tbody", body)));
  },
};

function pickOut(text, at, spans) {
  const runs = [];
  let done = 0;
  for (const { start, end, wrap } of spans) {
    const [from, to] = [Math.max(start - at, done), Math.min(end - at, text.length)];
    if (from >= to) continue;
    runs.push(text.slice(done, from), wrap(text.slice(from, to)));
    done = to;
  }
  return [...runs, text.slice(done)];
}
