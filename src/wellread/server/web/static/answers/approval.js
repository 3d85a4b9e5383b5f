// A call to a tool that changes something, waiting for a person's word.

import { api, path } from "../lib/api.js";
import { announce, h } from "../lib/dom.js";
import { me } from "../lib/me.js";
import { button } from "../ui/controls.js";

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
    h("strong", "Run ", h("code", pending.tool_name), " with these arguments?"),
    h("pre", { tabindex: 0 }, JSON.stringify(pending.arguments, null, 2)),
    me.approves ? h("div.actions", choices) : h("p.muted", "It waits for someone who may approve it."),
  );
}
