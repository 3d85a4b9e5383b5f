// Long work on the server: adding, refreshing and writing.

import { api, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { compact, number } from "../lib/format.js";
import { button } from "./controls.js";

export const isUnfinished = ({ status }) => status === "queued" || status === "running";

export function progressBar({ status, progress }) {
  const { task = status === "queued" ? "Waiting its turn" : "Working", done, total, unit } = progress ?? {};
  const amount = (count) => (unit === "bytes" ? `${compact(count).replace("B", "G")}B` : number(count));
  const figures = done !== undefined && (total ? `${amount(done)} of ${amount(total)}` : amount(done));
  const bar = h("progress", { "aria-label": task, max: total, value: total ? done : null });
  return h("div.progress", h("p.muted", h("span", task), h("span", figures)), bar);
}

export function cancelButton({ id }, onCancelled) {
  return button("Cancel", () => api.delete(path`jobs/${id}`).then(onCancelled));
}
