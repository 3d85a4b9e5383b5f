import { h } from "../lib/dom.js";
import { button } from "./controls.js";

/** Asks before something that cannot be undone. Resolves to whether to go ahead. */
export function confirmed(question, consequence, verb) {
  const dialog = h(
    "dialog.confirm",
    { "aria-label": question },
    h("h2", question),
    h("p.muted", consequence),
    h(
      "div.actions",
      button("Cancel", () => dialog.close()),
      button(verb, () => dialog.close("yes"), { look: "danger" }),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
