// Pages live in the fragment, as #/page/part?name=value, so the server needs only one route for them all.

/** The address of a page: `to("graph", { concept })`, `to("ask/" + id)`. */
export function to(path, query) {
  return `#/${path}${query ? `?${new URLSearchParams(query)}` : ""}`;
}

export function go(address) {
  if (location.hash === address) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}

/** Calls `show` with each place that is visited. Its `signal` aborts when that place is left. */
export function follow(show) {
  let visit;
  const arrive = () => {
    visit?.abort();
    visit = new AbortController();
    const [, page, part, query] = location.hash.match(/^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/s);
    show({ page, part, query: Object.fromEntries(new URLSearchParams(query)), signal: visit.signal });
  };
  addEventListener("hashchange", arrive);
  arrive();
}
