// A question and its answer, from the first step to the rating.

import { answerView } from "../answers/answer.js";
import { approval } from "../answers/approval.js";
import { rating } from "../answers/rating.js";
import { Timeline } from "../answers/steps.js";
import { api, path, Problem, stream } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted, duration, modelName, place } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { to } from "../lib/router.js";
import { render } from "../markdown/render.js";
import { button, iconButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { live } from "../ui/live.js";
import { copy } from "../ui/saving.js";
import { notice } from "../ui/states.js";

const BROKEN_OFF = { detail: "The connection ended before the answer did." };

export class Turn {
  #summary = h("span", { role: "status" });
  #work = h("details.work", h("summary", this.#summary));
  #body = h("div.reply");
  #connection = new AbortController();
  #id = null;

  /** `ask` puts another question in the same conversation. */
  constructor(question, ask) {
    Object.assign(this, { question, ask });
    this.element = h("article.turn", h("h2.question", question), this.#work, this.#body);
  }

  async run(options, onEvent) {
    const timeline = new Timeline();
    this.#work.append(timeline.element);
    this.#setWorking(true, "Thinking");
    const request = { ...options, question: this.question, stream: true };
    const mark = (n) => h("span.mark", n);
    let text = "";
    try {
      for await (const event of stream("query", request, this.#connection.signal)) {
        onEvent(event);
        fill(this.#summary, timeline.add(event) ?? this.#summary.textContent);
        if (event.type === "started") this.#id = event.id;
        if (event.type === "wrote") fill(this.#body, render((text += event.text), { mark }));
        if (event.type === "finished") return this.show(event.answer, { isStreamed: true });
      }
      throw new Problem(BROKEN_OFF);
    } catch (error) {
      if (error.name === "AbortError") this.#giveUp("Stopped", "warn", "You stopped this answer.");
      else if (error instanceof Problem) this.#giveUp("Failed", "bad", error.message);
      else throw error;
    }
  }

  /** The server ends the answer with what it has. Until it has named the run, only leaving stops it. */
  async stop() {
    fill(this.#summary, "Stopping");
    if (this.#id) await api.post(path`answers/${this.#id}/stop`).catch(() => this.#connection.abort());
    else this.#connection.abort();
  }

  show(answer, { rated, isStreamed } = {}) {
    const { id, steps, usage, model, citations, choices, pending } = answer;
    const author = (model !== "none" || citations.some(({ kind }) => kind === "passage")) && modelName(model);
    const summary = [counted(steps.length, "step"), duration(usage.seconds), author];
    this.#setWorking(false, summary.filter(Boolean).join(" · "));
    // The steps that were streamed are all of them, unless the run has gone on since, after an approval.
    if (!isStreamed) this.#work.ontoggle = () => this.#work.open && this.#loadSteps(id);
    const choice = (question) => button(question, () => this.ask(question));
    fill(
      this.#body,
      !pending && answerView(answer),
      choices.length > 0 && h("div.choices", { role: "group", "aria-label": "Choices" }, choices.map(choice)),
      pending ? approval(answer, (next) => this.show(next)) : footer(answer, rated),
    );
    if (pending) this.#watchForApproval(answer);
  }

  #setWorking(isWorking, summary) {
    this.#work.open = isWorking;
    this.#work.classList.toggle("working", isWorking);
    fill(this.#summary, summary);
  }

  #giveUp(summary, tone, text) {
    this.#setWorking(false, summary);
    this.#work.hidden = !this.#work.querySelector("li");
    const again = button("Ask again", () => this.ask(this.question));
    this.#body.append(notice(tone, text, again));
  }

  #loadSteps(id) {
    this.#work.ontoggle = null;
    const load = () => api.get(path`answers/${id}/trace`);
    fill(
      this.#work,
      this.#work.firstChild,
      live(load, ({ events }) => new Timeline(events).element),
    );
  }

  /** Someone else may decide. */
  #watchForApproval({ id, steps }) {
    const asking = this.#body.lastChild;
    const look = async () => {
      if (!asking.isConnected) return false;
      const { answer } = (await api.get(path`answers/${id}/trace`)).events.at(-1);
      const hasMovedOn = answer && (!answer.pending || answer.steps.length > steps.length);
      if (hasMovedOn && asking.isConnected) this.show(answer);
    };
    poll(look, 3);
  }
}

function footer(answer, rated) {
  const { stars, comments } = rating(answer, rated);
  const sources = answer.citations.map((each) => `[${each.n}] ${place(each)}: ${each.uri}`);
  const copier = iconButton("copy", "Copy the answer", () =>
    copy([answer.text, "", ...sources].join("\n").trim()),
  );
  const trace = h(
    "a.button.bare",
    { href: to("trace", { id: answer.id }), title: "Trace", "aria-label": "Trace" },
    icon("trace"),
  );
  return [h("footer", stars, copier, trace), comments];
}
