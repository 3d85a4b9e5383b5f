// What surrounds every page, and which page an address stands for.

import { agentPage } from "../agent/page.js";
import { closeEvidence, evidencePanel } from "../answers/evidence.js";
import { askPage } from "../ask/page.js";
import { graphPage } from "../graph/page.js";
import { insightsPage } from "../insights/page.js";
import { tracePage } from "../insights/trace.js";
import { fill, h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { follow, to } from "../lib/router.js";
import { documentPage } from "../sources/document.js";
import { sourcesPage } from "../sources/page.js";
import { writePage } from "../write/page.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { page } from "../ui/parts.js";
import { empty } from "../ui/states.js";
import { toasts } from "../ui/toast.js";
import { alertBanner } from "./alerts.js";
import { brand } from "./brand.js";
import { markCurrent, sidebar } from "./sidebar.js";

const PAGES = {
  ask: askPage,
  sources: sourcesPage,
  document: documentPage,
  write: writePage,
  agent: agentPage,
  graph: graphPage,
  insights: insightsPage,
  trace: tracePage,
};
const PARENTS = { document: "sources", trace: "insights" };

export function showApp() {
  const main = h("main", { tabindex: -1 });
  const side = sidebar();
  const menu = h("button.button.bare", { popovertarget: side.id, "aria-label": "Menu" }, icon("menu"));
  const skip = button("Skip to the content", () => main.focus(), { look: "skip" });
  const column = h("div.column", h("header.topbar", menu, brand()), alertBanner(), main);
  fill(document.body, skip, h("div.frame", side, column, evidencePanel), toasts);

  follow((visit) => {
    const name = visit.page || "ask";
    document.title = `${label(name)} · wellread`;
    side.togglePopover(false);
    closeEvidence();
    markCurrent(PARENTS[name] ?? name);
    fill(main, Object.hasOwn(PAGES, name) ? PAGES[name](visit) : notFound());
    main.scrollTo(0, 0);
    // On a phone, focus in a field would cover half of the page with a keyboard.
    const first = matchMedia("(pointer: fine)").matches && main.querySelector("[data-first]");
    (first || main).focus({ preventScroll: true });
  });

  addEventListener("keydown", (event) => {
    const first = main.querySelector("[data-first]");
    if (event.key !== "/" || !first || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    first.focus();
  });
}

function notFound() {
  const home = h("a.button", { href: to("ask") }, "Ask a question");
  return page("Not found", "", empty("search", "There is no such page", "The link may be incomplete.", home));
}
