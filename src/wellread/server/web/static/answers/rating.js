// Rating an answer, and saying what was wrong with it.

import { api, path } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted, place } from "../lib/format.js";
import { field, form, iconButton, select, submit } from "../ui/controls.js";
import { toast } from "../ui/toast.js";

const RATINGS = [1, 2, 3, 4, 5];
const POOR = 2;

/** Gives the stars, and a place for the form that follows a poor rating. */
export function rating(answer, given) {
  const comments = h("div.comments");
  const send = (feedback) => api.post(path`answers/${answer.id}/feedback`, feedback);

  const stars = RATINGS.map((value) =>
    iconButton("star", `Rate ${counted(value, "star")}`, async () => {
      await send({ rating: value });
      show(value);
      fill(comments, value <= POOR && commentForm(value));
      comments.scrollIntoView({ block: "nearest" });
      if (value > POOR) toast("Thank you. wellread learns from ratings.");
    }),
  );

  function show(value) {
    stars.forEach((star, at) => {
      star.classList.toggle("lit", RATINGS[at] <= value);
      star.ariaPressed = String(RATINGS[at] === value);
    });
  }

  function commentForm(value) {
    async function explain({ comment, prefer }) {
      const { memory } = await send({ rating: value, comment, prefer: prefer || undefined });
      toast(memory ? `Remembered: ${memory.text}` : "Thank you. wellread learns from ratings.");
      fill(comments);
      stars[value - 1].focus();
    }
    const pages = new Map(
      answer.citations.filter(({ kind }) => kind === "passage").map((each) => [each.uri, place(each)]),
    );
    return form(
      "fields",
      explain,
      field("What was wrong?", h("input", { name: "comment", placeholder: "A correction is remembered" })),
      pages.size > 1 &&
        field("The better source", select({ name: "prefer" }, [["", "None of these"], ...pages])),
      submit("Send", "plain"),
    );
  }

  show(given ?? 0);
  return { stars: h("div.stars", { role: "group", "aria-label": "Rating" }, stars), comments };
}
