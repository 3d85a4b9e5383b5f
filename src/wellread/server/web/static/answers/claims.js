// A text whose sentences can be selected, to see what bears them out.

import { h } from "../lib/dom.js";
import { place } from "../lib/format.js";
import { render } from "../markdown/render.js";
import { statusBadge } from "../ui/parts.js";
import { showEvidence } from "./evidence.js";
import { locate, quotesWith } from "./locating.js";

export const isDoubted = ({ verdict }) => verdict === "unsupported" || verdict === "contradicted";

/**
 * `answer` needs only `text`, `claims` and `citations`. With an `id`, its quotes are shown in their sources.
 */
export function claimedText(answer, options) {
  const spans = locate(answer).map((found) => new ClaimSpan(answer, found));

  function mark(n, at) {
    const citation = answer.citations.find((each) => each.n === n);
    const before = spans.findLast(({ start }) => start <= at);
    // Within a claim, "[1]" is the source's own text.
    if (!citation || at < before?.end) return null;
    const span = before && /^(\s|\[\d+\])*$/.test(answer.text.slice(before.end, at)) ? before : null;
    const onclick = () =>
      span ? span.selectQuote(citation, made) : showEvidence(answer, [n], { selected: [made], opener: made });
    const made = h(
      "button.mark",
      { type: "button", onclick, "aria-label": `Source ${n}: ${place(citation)}` },
      n,
    );
    span?.buttons.push(made);
    return made;
  }

  const element = render(answer.text, { ...options, spans, mark });
  for (const span of spans.filter(({ claim }) => isDoubted(claim))) span.flag();
  return element;
}

/** A claim as it stands on the page. One that quotes several paragraphs is selected a paragraph at a time. */
class ClaimSpan {
  buttons = [];
  #runs = [];

  constructor(answer, { claim, start, end }) {
    Object.assign(this, { answer, claim, start, end });
    this.citations = answer.citations.filter(({ n }) => claim.citations.includes(n));
  }

  wrap = (text) => {
    const hover = (isOn) => () => this.#partOf(run).forEach((each) => each.classList.toggle("hovered", isOn));
    // A drag selects text to copy, and a link is there to be followed.
    const onclick = () => getSelection().isCollapsed && !run.closest("a") && this.#selectPart(run);
    const run = h(
      `span.claim.${this.claim.verdict}`,
      { onclick, onpointerenter: hover(true), onpointerleave: hover(false) },
      text,
    );
    this.#runs.push(run);
    return run;
  };

  /** Says in words what its underline says in colour. */
  flag() {
    const onclick = () => this.#show(this.citations, this.#runs, made);
    const made = h("button.flag", { type: "button", onclick }, statusBadge(this.claim.verdict));
    const last = this.#runs.at(-1);
    (last?.closest("pre") ?? last?.closest("a, code") ?? last)?.after(" ", made);
    this.buttons.push(made);
  }

  selectQuote(citation, button) {
    const its = this.#parts().filter((part) => this.#quotesOf(part).includes(citation));
    this.#show([citation], [...(its.length ? its.flat() : this.#runs), button], button);
  }

  #selectPart(run) {
    const part = this.#partOf(run);
    this.#show(this.#quotesOf(part), part, this.buttons[0] ?? run);
  }

  #show(citations, selected, opener) {
    const numbers = citations.map(({ n }) => n);
    showEvidence(this.answer, numbers, { claim: this.claim, selected, opener });
  }

  #parts() {
    if (this.citations.length < 2) return [this.#runs];
    return [...Map.groupBy(this.#runs, (run) => run.closest("p, pre, tr")).values()];
  }

  #partOf(run) {
    return this.#parts().find((part) => part.includes(run));
  }

  #quotesOf(part) {
    if (part.length === this.#runs.length) return this.citations;
    return quotesWith(part.map((run) => run.textContent).join(" "), this.citations);
  }
}
