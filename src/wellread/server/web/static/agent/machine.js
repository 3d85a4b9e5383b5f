// The state machine, with the present state lit.

import { api } from "../lib/api.js";
import { announce, h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { live } from "../ui/live.js";
import { card } from "../ui/parts.js";

const STATES = {
  IDLE: "Waits for a question, or for a source to fall due",
  PLANNING: "Picks a goal, and the steps towards it",
  EXECUTING: "Searches, reads and writes",
  REFLECTING: "Weighs the result, and learns from it",
  ERROR: "After a failure in any state, waits and then tries again",
};

export function machine({ signal }) {
  const view = ({ state: now }) => {
    announce("stirred");
    const node = ([state, meaning]) =>
      h(
        "li",
        { "data-state": state, "aria-current": state === now && "step" },
        h("b.pulse", { "data-state": state === now && state }, label(state)),
        h("span", meaning),
      );
    return h("ol.machine", Object.entries(STATES).map(node));
  };
  const summary = "Every goal goes round these states.";
  return card(
    { title: "State", summary },
    live(() => api.get("state"), view, { every: 1, signal }),
  );
}
