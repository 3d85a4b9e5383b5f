// The jobs that read sources: how far each has come, and how it ended.

import { api } from "../lib/api.js";
import { announce, h } from "../lib/dom.js";
import { address, duration } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { cancelButton, isUnfinished, progressBar } from "../ui/jobs.js";
import { live } from "../ui/live.js";
import { card, facts, rows, statusBadge, time } from "../ui/parts.js";
import { notice } from "../ui/states.js";
import { failures } from "./list.js";

const MOST_FINISHED = 2;
const VERBS = { add: "Add", refresh: "Refresh" };

export function readings({ signal }) {
  let statuses;
  let isBusy = false;

  function view(jobs, reload) {
    const now = jobs.map(({ id, status }) => id + status).join();
    if (statuses !== undefined && statuses !== now) announce("read");
    statuses = now;
    isBusy = jobs.some(isUnfinished);
    return (
      jobs.length > 0 &&
      card(
        { title: "Activity" },
        rows(jobs, (job) => reading(job, reload)),
      )
    );
  }

  const element = live(latest, view, { every: 10, on: "reading", signal });
  poll(
    async () => {
      if (isBusy) await element.reload();
    },
    1,
    signal,
  );
  return element;
}

async function latest() {
  const { jobs } = await api.get("jobs");
  const mine = jobs.filter(({ kind }) => kind in VERBS);
  return [...mine.filter(isUnfinished), ...mine.filter((job) => !isUnfinished(job)).slice(0, MOST_FINISHED)];
}

function reading(job, reload) {
  const { id, kind, subject, status, started_at, notices, report, error } = job;
  const remarks = [...new Set([...notices, ...(report?.notes ?? [])])];
  return [
    h(
      "div.grows",
      h("p.title", `${VERBS[kind]}: ${address(subject)} `, statusBadge(status)),
      isUnfinished(job) ? progressBar(job) : facts(time(started_at), ...tally(report)),
      remarks.map((text) => h("p.muted", text)),
      error ? notice("bad", error) : report && failures(id, report.failed),
    ),
    isUnfinished(job) && h("div", { "data-key": `cancel ${id}` }, cancelButton(job, reload)),
  ];
}

function tally(report) {
  if (!report) return [];
  const counts = ["added", "updated", "unchanged", "removed"].map(
    (name) => report[name] && `${report[name]} ${name}`,
  );
  const skipped = Object.entries(report.skipped).map(([reason, count]) => `${count} skipped (${reason})`);
  return [...counts, ...skipped, duration(report.seconds)];
}
