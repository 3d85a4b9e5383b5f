// Splits Markdown into blocks. Each line keeps its offset in the whole, so a span of the source can be found
// again.

const LINE = /(?!$)([^\r\n]*)(?:\r\n?|\n|$)/g;
const FENCE = /^(\s*)(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6}) +/;
const RULE = /^ {0,3}([-*_])(?: *\1){2,} *$/;
const QUOTE = /^ {0,3}> ?/;
const ITEM = /^ *(?:[-*+]|(\d{1,9})[.)]) +/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ |:-]+$/;
const OWN_MARK = /^<!-- (end|page): .* -->$/;
const DEEPEST = 12; // of lists and quotes within each other; beyond it they are plain text

export function parse(markdown) {
  return blocks([...markdown.matchAll(LINE)].map((found) => ({ text: found[1], at: found.index })));
}

function blocks(lines, depth = 0) {
  const readers = [fence, heading, rule, table, ...(depth < DEEPEST ? [quote, list] : []), paragraph];
  const ahead = lines.toReversed();
  const found = [];
  while (ahead.length) {
    if (isBlank(ahead.at(-1))) ahead.pop();
    else found.push(readers.reduce((block, read) => block || read(ahead, depth), null));
  }
  return found;
}

// Each reader takes its lines from the end of `ahead`, or leaves it alone and returns nothing.

function fence(ahead) {
  const [, indent, ticks] = ahead.at(-1).text.match(FENCE) ?? [];
  if (!ticks) return;
  ahead.pop();
  const closing = new RegExp(`^\\s*${ticks}+\\s*$`);
  const lines = takeWhile(ahead, (line) => !closing.test(line.text));
  ahead.pop();
  return { kind: "code", lines: lines.map((line) => dedent(line, indent.length)) };
}

function heading(ahead) {
  const [opening, hashes] = ahead.at(-1).text.match(HEADING) ?? [];
  if (!hashes) return;
  const { text, at } = skip(ahead.pop(), opening.length);
  return { kind: "heading", level: hashes.length, text: text.replace(/ \{#[^\s{}]*\}$/, ""), at };
}

function rule(ahead) {
  return RULE.test(ahead.at(-1).text) && ahead.pop() && { kind: "rule" };
}

function table(ahead) {
  if (!opensTable(ahead)) return;
  const [head, , ...rows] = takeWhile(ahead, (line) => line.text.includes("|")).map(cells);
  return { kind: "table", head, rows };
}

function quote(ahead, depth) {
  const lines = takeWhile(ahead, (line) => QUOTE.test(line.text));
  const bare = lines.map((line) => skip(line, line.text.match(QUOTE)[0].length));
  return lines.length > 0 && { kind: "quote", blocks: blocks(bare, depth + 1) };
}

function list(ahead, depth) {
  const [opening, start] = ahead.at(-1).text.match(ITEM) ?? [];
  if (!opening) return;
  const items = [];
  for (let item; (item = ahead.at(-1)?.text.match(ITEM)) && !item[1] === !start;) {
    const first = ahead.pop();
    const rest = takeWhile(ahead, (line) => isBlank(line) || indentOf(line) > indentOf(first) + 1);
    const width = item[0].length;
    items.push(blocks([skip(first, width), ...rest.map((line) => dedent(line, width))], depth + 1));
  }
  return { kind: "list", start, items };
}

function paragraph(ahead) {
  const first = ahead.pop();
  const ends = (line) => isBlank(line) || [FENCE, HEADING, QUOTE, ITEM].some((each) => each.test(line.text));
  const rest = takeWhile(ahead, (line) => !ends(line) && !opensTable(ahead));
  // Spaces stand in for what was cut from between the lines, which keeps the offsets true.
  const text = rest.reduce((sofar, line) => sofar.padEnd(line.at - first.at) + line.text, first.text);
  return { kind: "paragraph", text, at: first.at };
}

function opensTable(ahead) {
  return ahead.at(-1).text.includes("|") && TABLE_RULE.test(ahead.at(-2)?.text ?? "");
}

function cells(line) {
  const opened = skip(line, line.text.match(/^\s*\|?/)[0].length);
  const found = [...opened.text.trimEnd().matchAll(/(?=.)((?:\\.?|[^|\\])*)\|?/g)];
  return found.map((cell) => ({ text: cell[1], at: opened.at + cell.index }));
}

function takeWhile(ahead, belongs) {
  const taken = [];
  while (ahead.length && belongs(ahead.at(-1))) taken.push(ahead.pop());
  return taken;
}

const isBlank = (line) => !line.text.trim() || OWN_MARK.test(line.text);
const indentOf = (line) => line.text.length - line.text.trimStart().length;
const skip = (line, count) => ({ text: line.text.slice(count), at: line.at + count });
const dedent = (line, most) => skip(line, Math.min(most, indentOf(line)));
