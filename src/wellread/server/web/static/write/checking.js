// Checking someone's own draft against the library.

import { claimedText, isDoubted } from "../answers/claims.js";
import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { field, form, submit } from "../ui/controls.js";
import { card } from "../ui/parts.js";

export function checking() {
  const result = h("div.live", { role: "status" });

  async function check({ text }) {
    fill(result);
    const { claims, citations } = await api.post("check", { text });
    const marked = (claim) =>
      `${claim.text}${claim.text.includes("\n") ? "\n\n" : " "}${claim.citations.map((n) => `[${n}]`).join("")}`;
    const doubted = claims.filter(isDoubted).length;
    const summary = doubted
      ? `The sources do not bear out ${doubted} of ${counted(claims.length, "sentence")}.`
      : `Nothing is in doubt in ${counted(claims.length, "sentence")}.`;
    fill(
      result,
      card(
        { title: "Result", summary },
        claimedText({ text: claims.map(marked).join("\n\n"), claims, citations }),
      ),
    );
    result.firstChild.scrollIntoView({ block: "nearest" });
  }

  const draft = h("textarea", { name: "text", rows: 8, required: true, "data-first": true });
  const fields = form("stack", check, field("Draft", draft), h("div.actions", submit("Check")));
  return [
    card(
      { title: "Check a draft", summary: "Paste any text to see which sentences the sources bear out." },
      fields,
    ),
    result,
  ];
}
