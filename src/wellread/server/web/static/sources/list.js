// Each source, with how fresh it is and what could not be read.

import { api } from "../lib/api.js";
import { announce, h } from "../lib/dom.js";
import { address, counted, lastPart, number } from "../lib/format.js";
import { me } from "../lib/me.js";
import { to } from "../lib/router.js";
import { confirmed } from "../ui/confirm.js";
import { button, iconButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { live } from "../ui/live.js";
import { badge, card, facts, rows, time } from "../ui/parts.js";
import { empty } from "../ui/states.js";
import { toast } from "../ui/toast.js";

const SYMBOLS = { site: "site", file: "document" };
const MOST_FAILURES = 50;

export function sourceList({ signal }) {
  return live(() => api.get("sources"), view, { every: 10, on: "read", signal });
}

export function failures(key, failed) {
  const failure = ({ uri, reason }) => h("li", h("b", { title: uri }, lastPart(uri)), ": ", reason);
  const summary = h("summary", `${number(failed.length)} could not be read`);
  const more = failed.length > MOST_FAILURES && h("li", `and ${number(failed.length - MOST_FAILURES)} more`);
  const list = h("ul", failed.slice(0, MOST_FAILURES).map(failure), more);
  return failed.length > 0 && h("details.failures", { "data-key": key }, summary, list);
}

function view({ sources, documents, passages, unembedded }, reload) {
  if (!sources.length) {
    const advice = me.admin
      ? "Add a site or some files above."
      : "An admin can add some, or give you access.";
    return card({ title: "Library" }, empty("sources", "No sources yet", advice));
  }
  const waiting = unembedded ? ` Only keywords can find ${number(unembedded)} of them so far.` : "";
  const summary = `${counted(documents, "document")} in ${counted(passages, "passage")}.${waiting}`;
  const aside = me.admin && button("Refresh all", () => refresh([]), { symbol: "refresh" });
  return card(
    { title: "Library", summary, aside },
    rows(sources, (source) => row(source, reload)),
  );
}

function row(source, reload) {
  const { uri, kind, groups, documents, read_at, due_at, failed } = source;
  const name = kind === "site" || kind === "git" ? address(uri) : lastPart(uri);
  const actions = [
    iconButton("refresh", `Refresh ${name} now`, () => refresh([source])),
    iconButton("remove", `Remove ${name}`, () => remove(source, name).then(reload)),
  ];
  return [
    h("span.tile", icon(SYMBOLS[kind] ?? "folder")),
    h(
      "div.grows",
      h(
        "p.title",
        h("a", { href: to("sources/documents", { source: uri }), title: uri }, name),
        " ",
        freshness(source),
      ),
      facts(
        counted(documents, "document"),
        read_at && ["read ", time(read_at)],
        Date.parse(due_at) > Date.now() && ["next ", time(due_at)],
        groups.length > 0 && `only for ${groups.join(", ")}`,
      ),
      failures(uri, failed),
    ),
    me.admin && h("div.actions", actions),
  ];
}

function freshness({ finished, due_at }) {
  if (!finished) return badge("Partly read", "busy");
  return Date.parse(due_at) > Date.now() ? badge("Fresh", "good") : badge("Due", "warn");
}

/** Without any, all of them. */
async function refresh(sources) {
  await api.post("sources/refresh", { sources: sources.map(({ uri }) => uri) });
  announce("reading");
}

async function remove({ uri, documents }, name) {
  const consequence = `Its ${counted(documents, "document")} will be erased, with the answers that drew on them.`;
  if (!(await confirmed(`Remove ${name}?`, consequence, "Remove"))) return;
  await api.delete("sources", { uri });
  toast(`Removed ${name}.`);
  announce("asked");
}
