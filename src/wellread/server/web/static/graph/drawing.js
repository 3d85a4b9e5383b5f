// A concept in the middle, with its neighbours fanned out on both sides. Selecting one moves to it.

import { h, svg } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { to } from "../lib/router.js";

const RELATIONS = {
  mentions: "mention",
  "mentioned by": "mention",
  "links to": "link",
  "linked from": "link",
  "occurs with": "company",
};
const LEGEND = {
  mention: "One mentions the other",
  link: "One links to the other",
  company: "They occur together",
};
const THICKEST = 5;

export function drawing(name, connections) {
  const distinct = [...Map.groupBy(connections, ({ target }) => target).values()].map(
    ([strongest]) => strongest,
  );
  const most = Math.max(...distinct.map(({ passages }) => passages), 1);
  const half = Math.ceil(distinct.length / 2);
  const [right, left] = [distinct.slice(0, half), distinct.slice(half)];
  const kinds = new Set(distinct.map(({ relation }) => RELATIONS[relation]));
  return [
    h(
      "div.map",
      nodes(left, "left"),
      edges(left, most, "left"),
      h("strong.hub", name),
      edges(right, most, "right"),
      nodes(right, "right"),
    ),
    h(
      "p.legend",
      [...kinds].map((kind) => h(`span.${kind}`, LEGEND[kind])),
    ),
  ];
}

function nodes(connections, side) {
  const node = ({ target, relation, passages }) => {
    const title = `${relation} ${target}, in ${counted(passages, "passage")}`;
    return h(
      `a.chip.${RELATIONS[relation]}`,
      { href: to("graph", { concept: target }), title },
      h("span", target),
    );
  };
  return h(`div.nodes.${side}`, connections.map(node));
}

/** The nodes are spread evenly down their column, so the curves meet them at any size without measuring. */
function edges(connections, most, side) {
  const edge = ({ relation, passages }, at) => {
    const y = (100 * (at + 0.5)) / connections.length;
    const width = 1 + (THICKEST - 1) * Math.sqrt(passages / most);
    return svg(`path.${RELATIONS[relation]}`, { d: `M0 50C55 50 45 ${y} 100 ${y}`, "stroke-width": width });
  };
  const canvas = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
    connections.map(edge),
  );
  return h(`div.edges.${side}`, canvas);
}
