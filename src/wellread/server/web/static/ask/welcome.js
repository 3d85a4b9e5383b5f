// What a new conversation opens with: what the library holds, and some questions to start from.

import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { me } from "../lib/me.js";
import { tolerate } from "../lib/poll.js";
import { to } from "../lib/router.js";
import { button } from "../ui/controls.js";
import { live } from "../ui/live.js";

const STARTERS = 4;

export function welcome(ask) {
  const view = (status) => (status.documents ? invitation(status, ask) : nothingToRead());
  return h(
    "div.welcome",
    live(() => api.get("sources"), view),
  );
}

function invitation({ documents, sources }, ask) {
  const starters = h("div.starters");
  const starter = ({ concepts: [name] }) =>
    button(`Tell me about ${name}`, () => ask(`Tell me about ${name}`), { symbol: "ask" });
  api.get("graph").then(({ topics }) => fill(starters, topics.slice(0, STARTERS).map(starter)), tolerate);
  const read = `${counted(documents, "document")} from ${counted(sources.length, "source")}`;
  return [
    h("h2", "What would you like to ", h("mark", "know"), "?"),
    h("p", `wellread has read ${read}. Select any sentence of an answer to see the quote behind it.`),
    starters,
  ];
}

function nothingToRead() {
  const advice = me.admin
    ? "Add a documentation site or some files, and ask about them as soon as the first pages are in."
    : "No documents are open to you yet. An admin can add some, or give you access.";
  return [
    h("h2", "Nothing has been ", h("mark", "read"), " yet"),
    h("p", advice),
    me.admin && h("a.button.primary", { href: to("sources") }, "Add a source"),
  ];
}
