// The pages, earlier conversations, and who is signed in. On a narrow screen it is a drawer.

import { api } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { me } from "../lib/me.js";
import { poll, tolerate } from "../lib/poll.js";
import { go, to } from "../lib/router.js";
import { forget, keep } from "../lib/storage.js";
import { iconButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { live } from "../ui/live.js";
import { brand } from "./brand.js";

const PAGES = ["ask", "sources", "write", "agent", "graph", "insights"];
const NEXT_THEME = { system: "light", light: "dark", dark: "system" };

export function sidebar() {
  const link = (name) =>
    h("a", { href: to(name), "data-page": name }, icon(name), label(name), name === "agent" && waiting());
  const fresh = iconButton("add", "New conversation", () => go(to("ask")));
  return h(
    "aside.sidebar",
    { id: "sidebar", popover: "auto", "aria-label": "Sidebar" },
    brand(),
    h("nav.pages", { "aria-label": "Pages" }, PAGES.map(link)),
    h("nav.history", { "aria-label": "Conversations" }, h("header", "Conversations", fresh), conversations()),
    h(
      "footer",
      h("div.who", h("strong", me.signed_in ? me.name : "This computer"), pulse()),
      themeSwitch(),
      signOut(),
    ),
  );
}

export function markCurrent(page) {
  for (const link of document.querySelectorAll(".sidebar nav a")) {
    const isCurrent = link.dataset.page ? link.dataset.page === page : link.hash === location.hash;
    link.ariaCurrent = isCurrent ? "page" : null;
  }
}

function conversations() {
  const link = ({ id, question }) => {
    const href = to("ask", { session: id });
    return h("a", { href, title: question, "aria-current": href === location.hash && "page" }, question);
  };
  const view = ({ sessions }) =>
    sessions.length ? sessions.map(link) : h("p.muted", "What you ask is kept here.");
  return live(() => api.get("sessions"), view, { on: "asked" });
}

/** How many calls wait for this user's approval. */
function waiting() {
  if (!me.approves) return null;
  const count = h("span.count", { title: "Waiting for approval" });
  const refresh = async () => fill(count, (await api.get("approvals")).answers.length || null);
  addEventListener("asked", () => refresh().catch(tolerate));
  refresh().catch(tolerate);
  poll(refresh, 30);
  return count;
}

/** The agent's state, which doubles as a sign that the server is there. */
function pulse() {
  const element = h("span.pulse");
  const refresh = async () => {
    const { state } = (await api.get("state").catch(tolerate)) ?? { state: "OFFLINE" };
    fill(element, state === "ERROR" ? "Upkeep will retry" : label(state)).dataset.state = state;
  };
  refresh();
  for (const news of ["asked", "read", "stirred"]) addEventListener(news, refresh);
  poll(refresh, 5);
  return element;
}

function themeSwitch() {
  const { dataset } = document.documentElement;
  const show = () => {
    const theme = Object.hasOwn(NEXT_THEME, dataset.theme) ? dataset.theme : "system";
    fill(control, icon(theme)).title = control.ariaLabel = `Theme: ${theme}`;
  };
  const control = iconButton("system", "Theme", () => {
    keep("theme", (dataset.theme = NEXT_THEME[dataset.theme] ?? "light"));
    announce("themed");
    show();
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => announce("themed"));
  show();
  return control;
}

function signOut() {
  const leave = () => {
    forget("token");
    history.replaceState(null, "", location.pathname);
    location.reload();
  };
  return me.signed_in && iconButton("leave", "Sign out", leave);
}
