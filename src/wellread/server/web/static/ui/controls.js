// Buttons and forms. While their work runs they ignore further presses, and they report its failure.

import { Problem } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "./icons.js";
import { notice } from "./states.js";
import { toast } from "./toast.js";

export function button(text, work, { look = "plain", symbol } = {}) {
  const onclick = (event) => run(event.currentTarget, work, (problem) => toast(problem.message));
  return h(`button.button.${look}`, { type: "button", onclick }, symbol && icon(symbol), text);
}

export function iconButton(symbol, name, work) {
  const made = button(null, work, { look: "bare", symbol });
  made.title = made.ariaLabel = name;
  return made;
}

export function submit(text, look = "primary") {
  return h(`button.button.${look}`, text);
}

/** `work` is given the values of the named fields, and the form. */
export function form(look, work, ...content) {
  const trouble = h("div.trouble");
  const onsubmit = (event) => {
    event.preventDefault();
    fill(trouble);
    const send = () => work(Object.fromEntries(new FormData(made)), made);
    run(made, send, (problem) => fill(trouble, notice("bad", problem.message)));
  };
  const made = h(`form.${look}`, { onsubmit, autocomplete: "off" }, content, trouble);
  return made;
}

export function field(name, control) {
  return h("label.field", h("span", name), control);
}

/** `options` are `[value, text]`. */
export function select(attributes, options) {
  const option = ([value, text]) => h("option", { value }, text);
  return h("select", attributes, options.map(option));
}

async function run(control, work, report) {
  // `disabled` would take the keyboard's focus away.
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    report(error);
  } finally {
    control.ariaBusy = null;
  }
}
