// The panel that shows a quote, highlighted, where it stands in its source.

import { api, path } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { lastPart, place } from "../lib/format.js";
import { tolerate } from "../lib/poll.js";
import { render } from "../markdown/render.js";
import { iconButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { documentLink, isOnWeb, webLink } from "../ui/links.js";
import { facts, statusBadge, time } from "../ui/parts.js";
import { empty, loading, notice } from "../ui/states.js";

const KINDS = { rows: "A query and its rows", tool: "A tool’s result", web: "From the web" };
const UNQUOTED = {
  unsupported: "Nothing that was found bears this sentence out. Do not rely on it.",
  contradicted: "What was found says otherwise. Do not rely on this sentence.",
  unchecked: "This is the model’s own conclusion, and was not checked against a source.",
};

export const evidencePanel = h("aside.evidence", { "aria-label": "Source", tabindex: -1, hidden: true });
let showing = null;

addEventListener("keydown", ({ key }) => key === "Escape" && closeEvidence());

/** `selected` are the elements to highlight meanwhile, and `opener` gets the focus back afterwards. */
export function showEvidence(answer, numbers, { claim, selected, opener }) {
  closeEvidence();
  showing = { selected, opener };
  for (const each of selected) each.classList.add("selected");
  const citations = answer.citations.filter(({ n }) => numbers.includes(n));
  const close = iconButton("close", "Close the source", closeEvidence);
  const content = citations.length
    ? bySection(citations).map((together) => source(answer, together))
    : empty("warning", "No quote", UNQUOTED[claim.verdict] ?? "This sentence cites nothing.");
  fill(evidencePanel, h("header", h("h2", "Source"), claim && statusBadge(claim.verdict), close), content);
  evidencePanel.hidden = false;
  evidencePanel.focus();
  // The panel takes room from the page, which moves the text.
  selected[0].scrollIntoView({ block: "nearest" });
}

export function bySection(citations) {
  return [...Map.groupBy(citations, ({ uri, heading }) => `${uri} ${heading}`).values()];
}

export function closeEvidence() {
  if (!showing) return;
  for (const each of showing.selected) each.classList.remove("selected");
  if (evidencePanel.contains(document.activeElement)) showing.opener.focus({ preventScroll: true });
  fill(evidencePanel).hidden = true;
  showing = null;
}

/** Quotes from one section share a sheet. Any that lie beyond its edge get one of their own. */
function source(answer, citations) {
  const [{ kind, uri, heading, page, fetched_at }] = citations;
  const numbers = h(
    "span",
    citations.map(({ n }) => h("span.mark", n)),
  );
  const sheet = h("div.sheet", { tabindex: 0 }, loading());
  const about = facts(
    KINDS[kind] ?? documentLink(uri, lastPart(uri), heading),
    page && `page ${page}`,
    ["read ", time(fetched_at)],
    isOnWeb(uri) && webLink(uri, "Open the page", icon("out")),
  );
  const section = h("section", h("div.cited", h("h3", numbers, place(citations[0])), about), sheet);
  highlight(sheet, answer, citations).then((beyond) => {
    if (!beyond.length || !section.isConnected) return;
    for (const each of beyond) numbers.children[citations.indexOf(each)].hidden = true;
    section.after(source(answer, beyond));
  });
  return section;
}

/** Shows the first quote in its surroundings. Returns the citations whose quotes are not among those. */
async function highlight(sheet, answer, [first, ...others]) {
  const found = answer.id && (await api.get(path`answers/${answer.id}/citations/${first.n}`).catch(tolerate));
  const { before = "", after = "" } = found || {};
  const whole = before + first.quote + after;
  const startOf = ({ pin }) => before.length + pin?.start - first.pin?.start;
  const near = others.filter((each) => startOf(each) >= 0 && whole.startsWith(each.quote, startOf(each)));
  const span = (start, { quote }) => ({ start, end: start + quote.length, wrap: (text) => h("mark", text) });
  const spans = [span(before.length, first), ...near.map((each) => span(startOf(each), each))];
  const missed = answer.id && !found && notice("warn", "The rest of this source could not be loaded.");
  fill(sheet, missed, render(whole, { spans: spans.sort((a, b) => a.start - b.start), topLevel: 4 }));
  const top = sheet.querySelector("mark")?.getBoundingClientRect().top ?? 0;
  sheet.scrollTop = top - sheet.getBoundingClientRect().top - sheet.clientHeight / 4;
  return others.filter((each) => !near.includes(each));
}
