// What is shown in place of content, or beside it: nothing yet, a failure, a word of warning.

import { h } from "../lib/dom.js";
import { icon } from "./icons.js";

export function empty(symbol, title, advice, ...actions) {
  return h("div.empty", icon(symbol), h("strong", title), h("p", advice), actions);
}

export function failure(problem, retry) {
  const again = retry && h("button.button", { type: "button", onclick: () => retry() }, "Try again");
  return h(
    "div.empty.bad",
    { role: "alert" },
    icon("warning"),
    h("strong", problem.title),
    h("p", problem.message),
    again,
  );
}

export function notice(tone, text, ...actions) {
  return h(`div.notice.${tone}`, { role: tone === "bad" && "alert" }, icon("warning"), h("p", text), actions);
}

export function loading() {
  return h("div.loading", { role: "status", "aria-label": "Loading" }, h("i"), h("i"), h("i"));
}
