import { approval } from "../answers/approval.js";
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clipped } from "../lib/format.js";
import { live } from "../ui/live.js";
import { card } from "../ui/parts.js";
import { toast } from "../ui/toast.js";

const LONGEST_OUTCOME = 140;

export function approvals({ signal }) {
  const report = ({ text }) => toast(clipped(text, LONGEST_OUTCOME));
  const view = ({ answers }) =>
    answers.length > 0 &&
    card(
      { title: "Waiting for approval" },
      h(
        "div.stack",
        answers.map((each) => approval(each, report)),
      ),
    );
  return live(() => api.get("approvals"), view, { every: 3, on: "asked", signal });
}
