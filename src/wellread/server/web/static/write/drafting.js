// A piece while it is written: its outline, and which sections are done.

import { api, path } from "../lib/api.js";
import { announce, h } from "../lib/dom.js";
import { to } from "../lib/router.js";
import { cancelButton, isUnfinished, progressBar } from "../ui/jobs.js";
import { live } from "../ui/live.js";
import { card } from "../ui/parts.js";
import { empty } from "../ui/states.js";
import { piece } from "./piece.js";

export function drafting(id, signal) {
  const ended = new AbortController();

  function view(job, reload) {
    if (isUnfinished(job)) return underWay(job, reload);
    ended.abort();
    announce("asked");
    if (!job.answer) return card({ title: job.subject }, unwritten(job));
    // The server forgets jobs, but keeps the piece.
    if (!signal.aborted) history.replaceState(null, "", to("write", { piece: job.answer.id }));
    return piece(job.answer);
  }

  return live(() => api.get(path`jobs/${id}`), view, {
    every: 1,
    signal: AbortSignal.any([signal, ended.signal]),
  });
}

function underWay(job, reload) {
  const { subject, outline, drafted, notices } = job;
  const next = outline.find((heading) => !drafted.includes(heading));
  const section = (heading) =>
    h(
      "li",
      { class: drafted.includes(heading) ? "done" : heading === next && "unfinished" },
      h("strong", heading),
    );
  const stage = outline.length
    ? {
        task: "Drafting sections",
        done: outline.filter((each) => drafted.includes(each)).length,
        total: outline.length,
      }
    : job.status === "running" && (job.progress ?? { task: "Reading the sources, and outlining" });
  return card(
    {
      title: subject,
      summary: "You can leave this page. The writing goes on.",
      aside: h("div", { "data-key": "cancel" }, cancelButton(job, reload)),
    },
    progressBar({ ...job, progress: stage || null }),
    outline.length > 0 && h("div.working", h("ol.steps", { "aria-label": "Outline" }, outline.map(section))),
    notices.map((text) => h("p.muted", text)),
  );
}

function unwritten({ error }) {
  const again = h("a.button", { href: to("write") }, "Start another");
  return error
    ? empty("warning", "The writing failed", error, again)
    : empty("stop", "Cancelled", "Nothing was written.", again);
}
