// The latest alert, above whichever page is open, until it is dismissed or a day old.

import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { poll, tolerate } from "../lib/poll.js";
import { to } from "../lib/router.js";
import { keep, recall } from "../lib/storage.js";
import { iconButton } from "../ui/controls.js";
import { notice } from "../ui/states.js";

const DAY_MS = 86_400_000;

export function alertBanner() {
  const banner = h("div.banner", { role: "status" });
  let shown;

  async function refresh() {
    const since = Math.max(Number(recall("dismissed")), Date.now() - DAY_MS);
    const { alerts } = await api.get("alerts");
    const news = alerts.filter(({ at }) => Date.parse(at) > since).sort((a, b) => b.id - a.id);
    if (news[0]?.id === shown) return;
    shown = news[0]?.id;
    fill(banner, news.length > 0 && view(news));
  }

  function view([latest, ...others]) {
    const dismiss = () => {
      keep("dismissed", Date.parse(latest.at));
      fill(banner);
    };
    const more = h("a", { href: to("insights/alerts") }, others.length ? `${others.length} more` : "Details");
    return notice("warn", latest.text, more, iconButton("close", "Dismiss", dismiss));
  }

  refresh().catch(tolerate);
  poll(refresh, 30);
  return banner;
}
