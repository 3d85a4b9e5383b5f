// Turns a line of Markdown into nodes. Tags stay text, an image becomes its description, and links go only to
// the web.

import { h } from "../lib/dom.js";
import { webLink } from "../ui/links.js";

// The lengths are bounded so that a page full of stray brackets or stars takes linear time.
const TOKEN = new RegExp(
  [
    /\\(?<escaped>[!-/:-@[-`{-~])/,
    /(?<!`)(?<ticks>`+)(?!`)(?<code>.{1,2000}?)(?<!`)\k<ticks>(?!`)/,
    /(?<image>!)?\[(?<label>(?:[^[\]]|\[[^[\]]{0,300}\]){0,500})\]\((?<target>(?:[^()]|\([^()]{0,300}\)){0,2000})\)/,
    /(?<![\w\]])\[(?<referring>(?!\d+\])[^[\]]{1,300})\]\[(?!\d+\])[^[\]]{0,300}\]/,
    /<(?<url>https?:\/\/[^\s<>]{1,2000})>/,
    /\[(?<cited>\d{1,4})\]/,
    /\*\*(?=\S)(?<strong>.{1,1000}?)(?<=\S)\*\*(?!\*)/,
    /(?<![\w*])(?<star>[*_])(?=[^\s*_])(?<stressed>.{1,500}?)(?<=[^\s*_\\])\k<star>(?![\w*])/,
  ]
    .map((each) => each.source)
    .join("|"),
  "g",
);

/** `at` is the offset of `text` in the whole. `pen` writes its words and its citation marks. */
export function inline({ text, at }, pen) {
  const nodes = [];
  let done = 0;
  for (const found of text.matchAll(TOKEN)) {
    nodes.push(pen.words(text.slice(done, found.index), at + done), token(found, at + found.index, pen));
    done = found.index + found[0].length;
  }
  return [nodes, pen.words(text.slice(done), at + done)];
}

function token({ 0: whole, groups }, at, pen) {
  const { escaped, ticks, code, image, label, target, referring, url, cited, strong, stressed } = groups;
  const within = (text, opening) => inline({ text, at: at + opening }, pen);
  if (escaped) return pen.words(escaped, at + 1);
  if (code) return h("code", pen.words(code, at + ticks.length));
  if (referring) return within(referring, 1);
  if (url) return webLink(url, pen.words(url, at + 1));
  if (cited) return pen.mark(Number(cited), at) ?? pen.words(whole, at);
  if (strong) return h("strong", within(strong, 2));
  if (stressed) return h("em", within(stressed, 1));
  return image ? within(label, 2) : webLink(target.trim().split(" ")[0], within(label, 1));
}
