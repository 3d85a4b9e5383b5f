// Figures, times and names as people read them.

const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const SECONDS_IN = { year: 31_536_000, month: 2_592_000, day: 86_400, hour: 3600, minute: 60 };
const NOTHING = "–";

export const number = (value) => value?.toLocaleString("en") ?? NOTHING;
export const compact = (value) => value.toLocaleString("en", { notation: "compact" });
export const percent = (share) => (share === null ? NOTHING : `${Math.round(share * 100)}%`);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const clipped = (text, most) => (text.length > most ? `${text.slice(0, most - 1).trimEnd()}…` : text);

/** "needs_approval" and "IDLE" as "Needs approval" and "Idle". */
export function label(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).toLowerCase().replaceAll("_", " ");
}

export function duration(seconds) {
  if (seconds === null) return NOTHING;
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 90) return `${seconds.toFixed(1)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** "3 hours ago", or "in 2 days". */
export function relative(moment) {
  const seconds = (new Date(moment) - Date.now()) / 1000;
  const unit = Object.keys(SECONDS_IN).find((each) => Math.abs(seconds) >= SECONDS_IN[each]);
  return unit ? RELATIVE.format(Math.round(seconds / SECONDS_IN[unit]), unit) : "just now";
}

/** Without its scheme and escapes. */
export function address(uri) {
  const bare = uri.replace(/^(https?|file):\/\//, "").replace(/\/$/, "");
  try {
    return decodeURI(bare);
  } catch {
    return bare;
  }
}

/** The name of the file or page. */
export function lastPart(uri) {
  return address(uri.split("#")[0]).split("/").at(-1);
}

/** A citation's or a hit's place in few words. */
export function place({ title, heading }) {
  const [document, section] = [title.split(" — ")[0], heading.split(" > ").at(-1)];
  return section && section !== document ? `${document} › ${section}` : document;
}

export function modelName(spec) {
  return spec === "none" ? "Quotes" : spec.replace(/^local:(.*[/\\])?/, "");
}
