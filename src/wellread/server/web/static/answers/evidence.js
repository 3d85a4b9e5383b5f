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
    ? citations.map((citation) => source(answer, citation))
    : empty("warning", "No quote", UNQUOTED[claim.verdict] ?? "This sentence cites nothing.");
  fill(evidencePanel, h("header", h("h2", "Source"), claim && statusBadge(claim.verdict), close), content);
  evidencePanel.hidden = false;
  evidencePanel.focus();
  opener.scrollIntoView({ block: "nearest" });
}

export function closeEvidence() {
  if (!showing) return;
  for (const each of showing.selected) each.classList.remove("selected");
  if (evidencePanel.contains(document.activeElement)) showing.opener.focus({ preventScroll: true });
  fill(evidencePanel).hidden = true;
  showing = null;
}

function source(answer, citation) {
  const { n, kind, uri, page, fetched_at } = citation;
  const sheet = h("div.sheet", { tabindex: 0 }, loading());
  showInContext(sheet, answer, citation);
  const about = facts(
    KINDS[kind] ?? documentLink(uri, lastPart(uri)),
    page && `page ${page}`,
    ["read ", time(fetched_at)],
    isOnWeb(uri) && webLink(uri, "Open the page", icon("out")),
  );
  return h("section", h("div.cited", h("h3", h("span.mark", n), place(citation)), about), sheet);
}

async function showInContext(sheet, answer, { n, quote }) {
  const found = answer.id && (await api.get(path`answers/${answer.id}/citations/${n}`).catch(tolerate));
  const { before = "", quote: quoted = quote, after = "" } = found || {};
  const wrap = (text) => h("mark", text);
  const spans = [{ start: before.length, end: before.length + quoted.length, wrap }];
  const missed = answer.id && !found && notice("warn", "The rest of this source could not be loaded.");
  fill(sheet, missed, render(before + quoted + after, { spans, topLevel: 4 }));
  const top = sheet.querySelector("mark")?.getBoundingClientRect().top ?? 0;
  sheet.scrollTop = top - sheet.getBoundingClientRect().top - sheet.clientHeight / 4;
}
