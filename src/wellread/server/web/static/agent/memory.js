// What the agent remembers of this user, theirs to change or erase.

import { api, path } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { me } from "../lib/me.js";
import { confirmed } from "../ui/confirm.js";
import { button, form, iconButton, submit } from "../ui/controls.js";
import { live } from "../ui/live.js";
import { card, facts, rows, time } from "../ui/parts.js";
import { empty } from "../ui/states.js";
import { toast } from "../ui/toast.js";

export function memory() {
  const none = empty(
    "agent",
    "Nothing remembered",
    "Add something here, or say “Remember that…” in a conversation.",
  );
  const view = ({ memories }, reload) =>
    memories.length ? rows(memories, (each) => entry(each, reload)) : none;
  const list = live(() => api.get("memory"), view);

  async function add({ text }, fields) {
    await api.post("memory", { text });
    fields.reset();
    await list.reload();
  }

  const box = h("input", {
    name: "text",
    required: true,
    placeholder: "I use PostgreSQL 16",
    "aria-label": "Something to remember",
    "data-first": true,
  });
  const summary = "Facts, preferences and corrections that you have given. Nobody else sees them.";
  return [
    card({ title: "Memory", summary }, form("fields", add, box, submit("Remember")), list),
    erasing(list.reload),
  ];
}

function entry({ id, kind, text, about, at }, reload) {
  const element = h("div.grows");
  const editButton = iconButton("write", `Edit “${text}”`, edit);
  const forgetButton = iconButton("remove", `Forget “${text}”`, () =>
    api.delete(path`memory/${id}`).then(reload),
  );
  const show = () => fill(element, h("p", text), facts(label(kind), about && `about “${about}”`, time(at)));

  function edit() {
    const leave = () => show() && editButton.focus();
    const save = (changed) =>
      api
        .put(path`memory/${id}`, changed)
        .then(reload)
        .then(leave);
    const onkeydown = ({ key }) => key === "Escape" && leave();
    const box = h("input", { name: "text", value: text, required: true, "aria-label": "Memory", onkeydown });
    fill(element, form("fields", save, box, submit("Save"), button("Cancel", leave)));
    box.select();
    box.focus();
  }

  return [show(), h("div.actions", { "data-key": id }, editButton, forgetButton)];
}

function erasing(onErased) {
  const summary = "Erases your conversations, answers, ratings and memory from this server.";
  async function erase() {
    if (!(await confirmed("Erase your data?", `${summary} This cannot be undone.`, "Erase"))) return;
    await api.delete(path`users/${me.name}`);
    toast("Your data is erased.");
    announce("asked");
    await onErased();
  }
  return card({ title: "Your data", summary, aside: button("Erase my data", erase, { symbol: "remove" }) });
}
