// Finds out who is here, and shows them the app or asks for a token.

import { api, Problem } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { me } from "./lib/me.js";
import { showApp } from "./shell/frame.js";
import { signIn } from "./shell/sign-in.js";
import { failure } from "./ui/states.js";

async function start() {
  try {
    Object.assign(me, await api.get("me"));
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    document.body.replaceChildren(
      h("main.gate", problem.status === 401 ? signIn(start) : failure(problem, start)),
    );
    document.querySelector("input")?.focus();
    return;
  }
  // Starting afresh leaves nothing of this user's on the page.
  addEventListener("unauthorized", () => location.reload(), { once: true });
  showApp();
}

start();
