// Ask: one conversation.

import { api, path } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { to } from "../lib/router.js";
import { live } from "../ui/live.js";
import { Composer } from "./composer.js";
import { Turn } from "./turn.js";
import { welcome } from "./welcome.js";

const NEAR_THE_END = 160; // pixels; a reader who has scrolled further up than this is left there

// An answer goes on while its reader looks at another page, and is still there when they come back.
const atWork = new Set();

export function askPage({ query }) {
  const resumed = query.session && [...atWork].find(({ session }) => session === query.session);
  const conversation = resumed || new Conversation(query.session);
  if (query.draft) conversation.composer.suggest(query.draft);
  return conversation.element;
}

class Conversation {
  #turns = h("div.turns");
  #current = null;

  constructor(session) {
    this.session = session;
    this.composer = new Composer({
      onAsk: (question) => this.ask(question),
      onStop: () => this.#current.stop(),
    });
    if (session) this.composer.expectFollowUp();
    this.opening = session ? this.#earlier() : welcome((question) => this.ask(question));
    this.scroller = h("div.scroller", h("h1.unseen", "Ask"), this.opening, this.#turns);
    this.element = h("div.conversation", this.scroller, this.composer.element);
  }

  async ask(question) {
    if (this.#current) return;
    if (!this.session) fill(this.opening).hidden = true;
    const turn = (this.#current = new Turn(question, (again) => this.ask(again)));
    this.#turns.append(turn.element);
    turn.element.scrollIntoView();
    this.composer.setBusy(true);
    this.composer.expectFollowUp();
    atWork.add(this);
    try {
      await turn.run({ ...this.composer.options(), session: this.session }, (event) => this.#heed(event));
    } finally {
      atWork.delete(this);
      this.#current = null;
      this.composer.setBusy(false);
      announce("asked");
    }
  }

  #heed(event) {
    if (event.type === "started" && !this.session) {
      this.session = event.session;
      if (this.element.isConnected) history.replaceState(null, "", to("ask", { session: this.session }));
      announce("asked");
    }
    // It follows the answer down, but no further than to bring the question to the top.
    const { scrollHeight, scrollTop, clientHeight } = this.scroller;
    const isFollowing = scrollHeight - scrollTop - clientHeight < NEAR_THE_END;
    const { element } = this.#current;
    if (isFollowing) requestAnimationFrame(() => element.scrollIntoView());
  }

  #earlier() {
    const view = ({ turns }) => {
      const shown = turns.map(({ question, answer, rating }) => {
        const turn = new Turn(question, (again) => this.ask(again));
        turn.show(answer, { rated: rating });
        return turn.element;
      });
      requestAnimationFrame(() => shown.at(-1)?.scrollIntoView());
      return h("div.turns", shown);
    };
    return live(() => api.get(path`sessions/${this.session}`), view);
  }
}
