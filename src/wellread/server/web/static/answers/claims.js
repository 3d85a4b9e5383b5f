// A text whose sentences can be selected, to see what bears them out.

import { h } from "../lib/dom.js";
import { place } from "../lib/format.js";
import { render } from "../markdown/render.js";
import { statusBadge } from "../ui/parts.js";
import { showEvidence } from "./evidence.js";

export const isDoubted = ({ verdict }) => verdict === "unsupported" || verdict === "contradicted";

/** `answer` needs only `text`, `claims` and `citations`. With an `id`, its quotes are shown in their sources. */
export function claimedText(answer, options) {
  const spans = locate(answer).map((span) => ({ ...span, runs: [] }));

  function select(span, numbers, opener) {
    if (span && !numbers) numbers = span.claim.citations;
    showEvidence(answer, numbers, { claim: span?.claim, selected: [...(span?.runs ?? []), opener], opener });
  }

  for (const span of spans) {
    const hover = (isOn) => () => span.runs.forEach((run) => run.classList.toggle("hovered", isOn));
    const onclick = ({ target }) => {
      // A drag selects text to copy, and a link is there to be followed.
      if (getSelection().isCollapsed && !target.closest("a")) select(span, null, span.opener ?? target);
    };
    span.wrap = (text) => {
      const listeners = { onclick, onpointerenter: hover(true), onpointerleave: hover(false) };
      span.runs.push(h(`span.claim.${span.claim.verdict}`, listeners, text));
      return span.runs.at(-1);
    };
  }

  function mark(n, at) {
    const citation = answer.citations.find((each) => each.n === n);
    const before = spans.findLast(({ start }) => start <= at);
    // Within a claim, "[1]" is the source's own text.
    if (!citation || at < before?.end) return null;
    const span = before && /^(\s|\[\d+\])*$/.test(answer.text.slice(before.end, at)) ? before : null;
    const onclick = () => select(span, [n], made);
    const made = h(
      "button.mark",
      { type: "button", onclick, "aria-label": `Source ${n}: ${place(citation)}` },
      n,
    );
    if (span) span.opener ??= made;
    return made;
  }

  const element = render(answer.text, { ...options, spans, mark });
  for (const span of spans.filter(({ claim }) => isDoubted(claim))) {
    const onclick = () => select(span, null, flag);
    const flag = h("button.flag", { type: "button", onclick }, statusBadge(span.claim.verdict));
    const last = span.runs.at(-1);
    (last?.closest("a, pre, :not(pre) > code") ?? last)?.after(" ", flag);
  }
  return element;
}

/** The claims stand in the text in their order. A heading may have the same words, but no mark after them. */
function locate({ text, claims }) {
  let done = 0;
  return claims.flatMap((claim) => {
    const first = `[${claim.citations[0]}]`;
    const marked = [" ", "\n\n"]
      .map((gap) => text.indexOf(claim.text + gap + first, done))
      .filter((at) => at >= 0);
    const start = marked.length ? Math.min(...marked) : text.indexOf(claim.text, done);
    if (start < 0) return [];
    done = start + claim.text.length;
    return [{ claim, start, end: done }];
  });
}
