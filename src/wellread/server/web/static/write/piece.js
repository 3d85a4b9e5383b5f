// A finished piece, with its outline and its downloads.

import { answerView, cautions } from "../answers/answer.js";
import { claimedText } from "../answers/claims.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { to } from "../lib/router.js";
import { render } from "../markdown/render.js";
import { button } from "../ui/controls.js";
import { card, facts } from "../ui/parts.js";
import { copy, download } from "../ui/saving.js";

const PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'";
const PAGE_STYLE = `body { max-width: 44rem; margin: 3rem auto; padding: 0 1rem; font: 1.05rem/1.6 system-ui, sans-serif }
pre { overflow: auto; padding: 1rem; background: #8882 } blockquote { margin: 0; padding-left: 1rem; border-left: 3px solid #8886 }`;

export function piece(answer) {
  if (answer.status !== "answered") {
    return card(
      {
        title: "The sources do not cover this",
        aside: h("a.button", { href: to("write") }, "Try another topic"),
      },
      answerView(answer),
    );
  }
  const text = claimedText(answer, { topLevel: 2 });
  const title = text.querySelector("h2")?.textContent ?? "piece";
  const pages = new Set(answer.citations.map(({ uri }) => uri.split("#")[0]));
  const entry = (heading) => button(heading.textContent, () => heading.scrollIntoView(), { look: "bare" });
  const toolbar = h(
    "div.toolbar",
    facts(
      `${counted(answer.claims.length, "checked claim")} from ${counted(pages.size, "page")}`,
      h("a", { href: to("trace", { id: answer.id }) }, "Trace"),
    ),
    h(
      "div.actions",
      button("Copy", () => copy(answer.text), { symbol: "copy" }),
      button("HTML", () => download(title, "html", "text/html", asPage(title, answer.text)), {
        symbol: "download",
      }),
      button("Markdown", () => download(title, "md", "text/markdown", `${answer.text}\n`), {
        symbol: "download",
        look: "primary",
      }),
    ),
  );
  const outline = h(
    "nav.outline",
    { "aria-label": "Outline" },
    h("b", "Outline"),
    [...text.querySelectorAll("h3")].map(entry),
  );
  return [toolbar, cautions(answer), h("div.piece", outline, h("article.card.paper", text))];
}

/** It is serialised from elements, so text is escaped just as it is on the screen. */
function asPage(title, markdown) {
  const parts = [h("title", title), render(markdown, { topLevel: 1 })].map((element) => element.outerHTML);
  const policy = `<meta http-equiv="Content-Security-Policy" content="${PAGE_POLICY}">`;
  return [
    "<!doctype html>",
    '<meta charset="utf-8">',
    policy,
    `<style>${PAGE_STYLE}</style>`,
    ...parts,
    "",
  ].join("\n");
}
