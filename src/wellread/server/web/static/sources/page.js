// Sources: what the library reads, and what has changed in it.

import { me } from "../lib/me.js";
import { page, tabs } from "../ui/parts.js";
import { adding } from "./adding.js";
import { changes, staleAnswers } from "./changes.js";
import { documents } from "./documents.js";
import { sourceList } from "./list.js";
import { readings } from "./readings.js";

const TABS = { "": "Sources", documents: "Documents", changes: "Changes", stale: "Stale answers" };
const PARTS = { documents, changes, stale: staleAnswers };

export function sourcesPage(visit) {
  const part = Object.hasOwn(PARTS, visit.part) ? visit.part : "";
  const content = part ? PARTS[part](visit) : [me.admin && [adding(), readings(visit)], sourceList(visit)];
  return page("Sources", "What wellread reads, and keeps up to date.", tabs("sources", TABS, part), content);
}
