"""Writes pieces with a real model, and prints how long, how well sourced and how much its own each is.

    python benchmarks/writing.py HOME MODEL KIND FOLDER TOPIC...

Each piece is saved in FOLDER, to be read. Words are those of prose, without headings, code or sources.
A sentence is verbatim if the model wrote it, and its quotes have all its words in the same order.
"""

import ast
import re
import sys
from pathlib import Path

from wellread import Library
from wellread.agent.pieces import prose_words
from wellread.agent.pieces.material import count_words
from wellread.core.events import Drafted
from wellread.text.inline import plain
from wellread.text.terms import words


def spaced(text):
    return " ".join(words(plain(text).casefold()))


def parses(code):
    try:
        ast.parse(code)
    except SyntaxError:
        return False
    return True


def figures(answer, trace):
    quotes = {each.n: each.quote for each in answer.citations}
    quotations = "\n".join(line for line in answer.text.splitlines() if line.startswith("> "))
    blocks = [each.text for each in answer.claims if each.text.startswith("```")]
    python = [each.partition("\n")[2].rpartition("\n")[0] for each in blocks if re.match(r"`+python\n", each)]
    quoted = verbatim = 0
    for claim in (each for each in answer.claims if each.text not in blocks):
        if claim.text in quotations:
            quoted += count_words(claim.text)
        elif spaced(claim.text) in spaced(" ".join(quotes[n] for n in claim.citations)):
            verbatim += count_words(claim.text)
    drafted = [each for each in trace if isinstance(each, Drafted)]
    written, lost = sum(each.written for each in drafted), sum(each.lost for each in drafted)
    total = prose_words(answer)
    return {
        "words": total,
        "pages": len({each.uri.partition("#")[0] for each in answer.citations}),
        "code blocks": len(blocks),
        "Python that parses": f"{sum(map(parses, python))} of {len(python)}",
        "sentences lost": f"{lost} of {written} ({lost / max(1, written):.0%})",
        "quoted": f"{quoted / max(1, total):.0%}",
        "verbatim": f"{verbatim / max(1, total):.0%}",
        "seconds": round(answer.usage.seconds),
    }


def main(home, model, kind, folder, *topics):
    Path(folder).mkdir(parents=True, exist_ok=True)
    with Library(home, model=model) as library:
        for topic in topics:
            answer = library.write(topic, kind=kind)
            Path(folder, f"{kind}-{'-'.join(words(topic.lower()))}.md").write_text(
                answer.text + "\n", "utf-8"
            )
            measured = figures(answer, library.trace(answer.id))
            print(f"{topic}: {', '.join(f'{name} {value}' for name, value in measured.items())}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
