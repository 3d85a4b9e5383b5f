// Write: commissioning a piece, and the pieces so far.

import { api, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { me } from "../lib/me.js";
import { go, to } from "../lib/router.js";
import { field, form, submit } from "../ui/controls.js";
import { isUnfinished } from "../ui/jobs.js";
import { live } from "../ui/live.js";
import { card, facts, page, rows, statusBadge, tabs, time } from "../ui/parts.js";
import { empty } from "../ui/states.js";
import { checking } from "./checking.js";
import { drafting } from "./drafting.js";
import { piece } from "./piece.js";

const TABS = { "": "New piece", check: "Check a draft" };
const KINDS = {
  blog: ["Blog post", "About 700 words"],
  tutorial: ["Tutorial", "About 1,000, with code"],
  report: ["Report", "About 1,000 words"],
  summary: ["Summary", "About 250 words"],
};

export function writePage({ part, query, signal }) {
  const current = part === "check" ? part : "";
  const content = () => {
    if (query.job) return drafting(query.job, signal);
    if (query.piece) return live(() => api.get(path`answers/${query.piece}`), piece);
    return current ? checking() : [commission(), earlier(signal)];
  };
  const summary = "Longer pieces from your sources, with every sentence checked and cited.";
  return page("Write", summary, tabs("write", TABS, query.job || query.piece ? null : current), content());
}

function commission() {
  async function begin({ words, ...wishes }) {
    const job = await api.post("pieces", { ...wishes, words: Number(words) || undefined });
    go(to("write", { job: job.id }));
  }
  const kind = ([value, [name, length]], at) =>
    h(
      "label",
      h("input.unseen", { type: "radio", name: "kind", value, checked: at === 0 }),
      h("b", name),
      h("span", length),
    );
  const fields = form(
    "stack",
    begin,
    field(
      "Topic",
      h("input", { name: "topic", required: true, placeholder: "Setting up backups", "data-first": true }),
    ),
    h("div.kinds", { role: "radiogroup", "aria-label": "Kind" }, Object.entries(KINDS).map(kind)),
    h(
      "div.fields",
      field("Audience", h("input", { name: "audience", placeholder: "Anyone" })),
      field("Tone", h("input", { name: "tone", placeholder: "Plain" })),
      h(
        "div.narrow",
        field(
          "Words",
          h("input", { name: "words", type: "number", min: 50, max: 5000, placeholder: "Usual" }),
        ),
      ),
      submit("Write"),
    ),
  );
  const summary = me.model === "none" && "This server has no chat model, so a piece is made of quotes.";
  return card({ title: "New piece", summary }, fields);
}

function earlier(signal) {
  async function load() {
    const [{ jobs }, { runs }] = await Promise.all([api.get("jobs"), api.get("runs")]);
    const begun = jobs.filter((job) => job.kind === "write" && isUnfinished(job));
    const written = runs.filter(
      ({ kind, user, status }) => kind === "write" && user === me.name && status === "answered",
    );
    return [
      ...begun.map(({ id, subject, status, started_at }) => ({
        query: { job: id },
        topic: subject,
        status,
        at: started_at,
      })),
      ...written.map(({ id, question, asked_at }) => ({
        query: { piece: id },
        topic: question,
        status: "done",
        at: asked_at,
      })),
    ];
  }
  const row = ({ query, topic, status, at }) =>
    h(
      "div.grows",
      h("p.title", h("a", { href: to("write", query) }, topic), " ", statusBadge(status)),
      facts(time(at)),
    );
  const none = empty("write", "No pieces yet", "Name a topic that your sources cover.");
  return live(load, (pieces) => card({ title: "Your pieces" }, pieces.length ? rows(pieces, row) : none), {
    every: 5,
    signal,
  });
}
