// Adding a source by its address, or by upload.

import { api } from "../lib/api.js";
import { announce, h } from "../lib/dom.js";
import { me } from "../lib/me.js";
import { field, form, submit } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { card } from "../ui/parts.js";

export function adding() {
  const groupsField = h("input", { placeholder: "Everyone", title: "Groups, with commas between them" });
  const groups = () =>
    groupsField.value
      .split(",")
      .map((each) => each.trim())
      .filter(Boolean);

  async function add({ location, pages }, fields) {
    await api.post("sources", {
      location: location.trim(),
      // With none, a source that is already there stays as closed as it was.
      groups: groups().length ? groups() : undefined,
      max_pages: Number(pages) || undefined,
    });
    fields.elements.location.value = "";
    announce("reading");
  }

  const byAddress = form(
    "fields",
    add,
    field(
      "Address",
      h("input", {
        name: "location",
        required: true,
        placeholder: "https://docs.example.com/",
        spellcheck: "false",
      }),
    ),
    h(
      "div.narrow",
      field("Most pages", h("input", { name: "pages", type: "number", min: 1, placeholder: "All" })),
    ),
    h("div.narrow", field("Only for groups", groupsField)),
    submit("Add"),
  );
  const onServer = me.folders.length ? `, or a path on the server under ${me.folders.join(" or ")}` : "";
  return card(
    { title: "Add a source", summary: `A site, a page or a git repository${onServer}.` },
    byAddress,
    dropZone(groups),
  );
}

function dropZone(groups) {
  const picker = h("input.unseen", { type: "file", multiple: true, onchange: () => zone.requestSubmit() });

  async function upload() {
    const body = new FormData();
    for (const file of picker.files) body.append("files", file);
    for (const group of groups()) body.append("groups", group);
    picker.value = "";
    await api.post("sources/upload", body);
    announce("reading");
  }

  const hover = (isOver) => (event) => {
    event.preventDefault();
    target.classList.toggle("over", isOver);
  };
  const ondrop = (event) => {
    hover(false)(event);
    picker.files = event.dataTransfer.files;
    if (picker.files.length) zone.requestSubmit();
  };
  const target = h(
    "label.drop",
    { ondragover: hover(true), ondragleave: hover(false), ondrop },
    picker,
    icon("upload"),
    h("span", h("b", "Choose files"), " or drop them here: PDF, Word, Markdown, spreadsheets and more"),
  );
  const zone = form("stack", upload, target);
  return zone;
}
