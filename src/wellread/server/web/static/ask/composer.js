// Where a question is typed, with how it is to be answered.

import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { lastPart } from "../lib/format.js";
import { tolerate } from "../lib/poll.js";
import { select } from "../ui/controls.js";
import { icon } from "../ui/icons.js";

const STRATEGIES = [
  ["auto", "Automatic"],
  ["react", "Step by step"],
  ["plan", "Plan first"],
  ["plain", "Plain RAG"],
];

export class Composer {
  #text = h("textarea", {
    rows: 1,
    placeholder: "Ask a question",
    "aria-label": "Question",
    "data-first": true,
  });
  #strategy = select({ "aria-label": "Strategy" }, STRATEGIES);
  #source = select({ "aria-label": "Source to ask", hidden: true }, [["", "All sources"]]);
  #brief = h("input", { type: "checkbox" });
  #button = h("button.button.primary.round");
  #isBusy = false;

  constructor({ onAsk, onStop }) {
    const send = () => {
      const question = this.#text.value.trim();
      if (!question || this.#isBusy) return;
      this.suggest("");
      onAsk(question);
    };
    this.#text.addEventListener("input", () => this.#fit());
    this.#text.addEventListener("keydown", (event) => {
      // Enter also confirms a word in an input method, as for Japanese.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      send();
    });
    this.#button.addEventListener("click", () => (this.#isBusy ? onStop() : send()));
    const options = h(
      "div.options",
      this.#source,
      this.#strategy,
      h("label.tick", this.#brief, "Brief"),
      this.#button,
    );
    this.element = h("div.composer", this.#text, options);
    this.setBusy(false);
    this.#listSources().catch(tolerate);
  }

  options() {
    return {
      strategy: this.#strategy.value,
      brief: this.#brief.checked,
      sources: [this.#source.value].filter(Boolean),
    };
  }

  suggest(question) {
    this.#text.value = question;
    this.#fit();
  }

  expectFollowUp() {
    this.#text.placeholder = "Ask a follow-up";
  }

  setBusy(isBusy) {
    this.#isBusy = isBusy;
    fill(this.#button, icon(isBusy ? "stop" : "send")).title = this.#button.ariaLabel = isBusy
      ? "Stop"
      : "Send";
  }

  #fit() {
    this.#text.style.height = "";
    if (this.#text.isConnected) this.#text.style.height = `${this.#text.scrollHeight}px`;
  }

  async #listSources() {
    const { sources } = await api.get("sources");
    this.#source.append(...sources.map(({ uri }) => h("option", { value: uri }, lastPart(uri))));
    this.#source.hidden = sources.length < 2;
  }
}
