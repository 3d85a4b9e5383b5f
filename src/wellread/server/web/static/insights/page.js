// Insights: figures and charts, traces, and alerts.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { live } from "../ui/live.js";
import { card, facts, page, rows, tabs, time } from "../ui/parts.js";
import { empty } from "../ui/states.js";
import { overview } from "./overview.js";
import { runs } from "./runs.js";

const TABS = { "": "Overview", traces: "Traces", alerts: "Alerts" };
const PARTS = { "": overview, traces: runs, alerts };

export function insightsPage(visit) {
  const part = Object.hasOwn(PARTS, visit.part) ? visit.part : "";
  return page(
    "Insights",
    "How the library and its answers have been doing.",
    tabs("insights", TABS, part),
    PARTS[part](visit),
  );
}

function alerts({ signal }) {
  const row = ({ kind, at, text, is_sent }) =>
    h("div.grows", h("p.title", text), facts(label(kind), time(at), is_sent && "sent to the webhook"));
  const none = empty(
    "check",
    "No alerts",
    "A spike in steps, tokens, latency, tool failures or unsupported answers shows here.",
  );
  const view = ({ alerts: found }) => card({ title: "Alerts" }, found.length ? rows(found, row) : none);
  return live(() => api.get("alerts"), view, { every: 30, signal });
}
