// Agent: what it is doing, what it could not answer, and what it remembers.

import { page, tabs } from "../ui/parts.js";
import { approvals } from "./approvals.js";
import { gaps } from "./gaps.js";
import { goals } from "./goals.js";
import { machine } from "./machine.js";
import { memory } from "./memory.js";

const TABS = { "": "Goals", gaps: "Gaps", memory: "Memory" };
const PARTS = { gaps, memory };

export function agentPage(visit) {
  const part = Object.hasOwn(PARTS, visit.part) ? visit.part : "";
  const content = part ? PARTS[part](visit) : [approvals(visit), machine(visit), goals(visit)];
  return page("Agent", "What it is doing, and what it has learnt.", tabs("agent", TABS, part), content);
}
