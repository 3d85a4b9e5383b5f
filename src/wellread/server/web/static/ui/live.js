import { Problem } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { poll, tolerate } from "../lib/poll.js";
import { failure, loading } from "./states.js";

/**
 * An element that shows `view(await load())`, with a placeholder until then and a way to retry if that fails.
 * It loads again on `reload()`, `every` so many seconds, and `on` an announcement, until `signal` aborts.
 */
export function live(load, view, { every, on, signal } = {}) {
  const element = h("div.live", loading());
  let shown;
  let latest;

  async function refresh() {
    const mine = (latest = load());
    const data = await mine;
    const json = JSON.stringify(data);
    // Drawing the same thing again would only lose the reader's selection and focus.
    if (mine !== latest || json === shown) return;
    shown = json;
    redraw(element, view(data, element.reload));
  }

  function fail(problem) {
    if (!(problem instanceof Problem)) throw problem;
    shown = undefined;
    fill(element, failure(problem, element.reload));
    return false;
  }

  // A round that fails leaves what is shown, unless that is gone for good.
  const round = () =>
    refresh().catch((problem) => (problem.status === 404 ? fail(problem) : tolerate(problem)));

  element.reload = () => refresh().catch(fail);

  element.reload();
  if (every) poll(round, every, signal);
  if (on) addEventListener(on, element.reload, { signal });
  return element;
}

/** Whatever has a `data-key` stays open, or keeps the focus. */
function redraw(element, content) {
  const opened = new Set([...element.querySelectorAll("[data-key][open]")].map((each) => each.dataset.key));
  const focused =
    element.contains(document.activeElement) && document.activeElement.closest("[data-key]")?.dataset.key;
  for (const each of fill(element, content).querySelectorAll("[data-key]")) {
    if (opened.has(each.dataset.key)) each.open = true;
    if (focused === each.dataset.key)
      (each.querySelector("summary, button") ?? each).focus({ preventScroll: true });
  }
}
