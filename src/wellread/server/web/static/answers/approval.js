// A call to a tool that changes something, waiting for a person's word.

import { api, path } from "../lib/api.js";
import { announce, h } from "../lib/dom.js";
import { me } from "../lib/me.js";
import { to } from "../lib/router.js";
import { button } from "../ui/controls.js";
import { facts } from "../ui/parts.js";

/** `onDecided` is given the answer that the run goes on to. */
export function approval({ id, pending }, onDecided) {
  const decide = (approve) => async () => {
    const answer = await api.post(path`approvals/${id}`, { approve });
    announce("asked");
    onDecided(answer);
  };
  const choices = [button("Approve", decide(true), { look: "primary" }), button("Deny", decide(false))];
  return h(
    "div.approval",
    h(
      "div.toolbar",
      h("strong", "Run ", h("code", pending.tool_name), " with these arguments?"),
      facts(h("a", { href: to("trace", { id }) }, "How it came to this")),
    ),
    h("pre", spelledOut(pending.arguments)),
    me.approves ? h("div.actions", choices) : h("p.muted", "It waits for someone who may approve it."),
  );
}

/** Characters that are invisible, or that reorder their neighbours, must not hide what is being approved. */
function spelledOut(given) {
  return JSON.stringify(given, null, 2).replace(
    /\p{Cf}/gu,
    (each) => `\\u{${each.codePointAt(0).toString(16)}}`,
  );
}
