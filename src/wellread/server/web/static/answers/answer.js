// A finished answer: its text, what to beware of, and its sources.

import { h } from "../lib/dom.js";
import { address, counted, place, relative } from "../lib/format.js";
import { notice } from "../ui/states.js";
import { claimedText, isDoubted } from "./claims.js";
import { bySection, showEvidence } from "./evidence.js";

const DOUBTFUL = 0.5; // the risk from which the command line warns, too
const MOST_OVERDUE = 3;

export function answerView(answer) {
  return h("div.answer", claimedText(answer), cautions(answer), sources(answer));
}

export function cautions({ claims, status, risk, truncated, overdue }) {
  const doubted = claims.filter(isDoubted).length;
  const isRisky = !doubted && status === "answered" && risk >= DOUBTFUL;
  const late = ({ uri, read_at }) => `${address(uri)} is overdue: it was last read ${relative(read_at)}.`;
  const texts = [
    doubted > 0 && `The sources do not bear out ${counted(doubted, "sentence")}, marked above.`,
    isRisky && "This may not be the answer to your question. Read the quotes before you rely on it.",
    truncated && "It was cut short, so it may be incomplete.",
    ...overdue.slice(0, MOST_OVERDUE).map(late),
  ];
  return texts.filter(Boolean).map((text) => notice("warn", text));
}

/** One button for each section, however many quotes are from it. */
function sources(answer) {
  const places = bySection(answer.citations);
  const chip = (citations) => {
    const numbers = citations.map(({ n }) => n);
    const onclick = () => showEvidence(answer, numbers, { selected: [made], opener: made });
    const made = h(
      "button.chip",
      { type: "button", onclick },
      h("b", numbers.join(", ")),
      h("span", place(citations[0])),
    );
    return made;
  };
  return places.length > 0 && h("div.chips", { role: "group", "aria-label": "Sources" }, places.map(chip));
}
