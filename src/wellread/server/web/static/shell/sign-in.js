import { api, Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { forget, keep, recall } from "../lib/storage.js";
import { field, form, submit } from "../ui/controls.js";
import { notice } from "../ui/states.js";
import { brand } from "./brand.js";

const REFUSED = { detail: "This token is not known here. It may be mistyped, or have been revoked." };

export function signIn(onSignedIn) {
  const wasSignedIn = recall("token") !== null;
  forget("token");

  async function tryToken({ token, lasting }) {
    // Anything else cannot go into a header.
    if (!/^[!-~]+$/.test(token.trim())) throw new Problem(REFUSED);
    keep("token", token.trim(), { lasting: Boolean(lasting) });
    await api.get("me").catch((problem) => {
      forget("token");
      throw problem.status === 401 ? new Problem(REFUSED) : problem;
    });
    await onSignedIn();
  }

  return h(
    "div.card.sign-in",
    brand(),
    h("h1", "Sign in"),
    wasSignedIn && notice("warn", "Your token no longer works. Sign in with another."),
    form(
      "stack",
      tryToken,
      field(
        "Token",
        h("input", { name: "token", type: "password", required: true, autocomplete: "current-password" }),
      ),
      h("label.tick", h("input", { name: "lasting", type: "checkbox" }), "Stay signed in on this device"),
      submit("Sign in"),
    ),
    h(
      "p.muted",
      "Whoever runs this server can make you a token with ",
      h("code", "wellread token create NAME"),
      ".",
    ),
  );
}
