// The pieces that pages are laid out with.

import { h } from "../lib/dom.js";
import { label, relative } from "../lib/format.js";
import { to } from "../lib/router.js";

const TONES = {
  good: ["answered", "supported", "done", "added", "closed"],
  warn: ["unknown", "unsupported", "needs_approval", "changed"],
  bad: ["failed", "contradicted", "removed", "ERROR"],
  busy: ["running", "PLANNING", "EXECUTING", "REFLECTING"],
};

export function page(title, summary, ...content) {
  return h("div.page", h("header", h("h1", title), summary && h("p.muted", summary)), content);
}

/** `aside` goes beside the title. */
export function card({ title, summary, aside }, ...content) {
  const heading = h("div", h("h2", title), summary && h("div.muted", summary));
  return h("section.card", { "aria-label": title }, h("header", heading, aside), content);
}

/** Links to the parts of a page, given as `{ part: title }`. */
export function tabs(pageName, titles, current) {
  const tab = ([part, title]) =>
    h(
      "a",
      { href: to(part ? `${pageName}/${part}` : pageName), "aria-current": part === current && "page" },
      title,
    );
  return h("nav.tabs", { "aria-label": label(pageName) }, Object.entries(titles).map(tab));
}

export function badge(text, tone = "plain") {
  return h(`span.badge.${tone}`, text);
}

export function statusBadge(status) {
  return badge(
    label(status),
    Object.keys(TONES).find((tone) => TONES[tone].includes(status)),
  );
}

export function time(moment) {
  return h("time", { datetime: moment, title: new Date(moment).toLocaleString() }, relative(moment));
}

/** Small facts in a line, with dots between. */
export function facts(...each) {
  return h("p.facts", ...each.filter(Boolean).map((fact) => h("span", fact)));
}

export function rows(items, row) {
  return h("ul.rows", ...items.map((item) => h("li", row(item))));
}

export function table(head, body) {
  const row = (tag, cells) => h("tr", ...cells.map((cell) => h(tag, cell)));
  const lines = body.map((cells) => row("td", cells));
  return h("div.scrolls", { tabindex: 0 }, h("table", h("thead", row("th", head)), h("tbody", lines)));
}
