"""The knowledge graph for a user who may not see personal data."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wellread.graph.survey import Survey
from wellread.privacy.finder import by_pattern, values_in
from wellread.privacy.masking import Masker
from wellread.store.nodes import Placed

_MAY_BE_A_NAME = re.compile(r"[^\Wa-z\d_](?:[^\W\d_]|[ .'’-])+")
_AROUND = 8  # words on each side of a name, which tell the model what kind of thing it is


def without_people(survey: Survey, passages: Sequence[Placed], masker: Masker) -> Survey:
    """Their concepts are left out, since one mask for all would make them one node.

    To read every passage with the names model would take minutes, so it reads one mention of each concept.
    """
    spellings = {*survey.names.values(), *(alias for alias, _ in survey.aliases.values())}
    texts = [each.node.text for each in passages]
    by_form = values_in({text: by_pattern(text) for text in texts})
    masker.learn(by_form | values_in(masker.finder.each(_mentions(spellings, passages))))
    places = masker.shown([(each.document, each.uri, each.title, each.heading) for each in survey.spots])
    known = masker.known
    in_values = "\n".join(value for value, kind in by_form.items() if kind != "person")
    personal = {
        spelling
        for spelling in spellings
        if any(known.find(spelling)) or (not spelling.isalpha() and spelling in in_values)
    }
    names = {key: name for key, name in survey.names.items() if name not in personal}
    kept = frozenset(names)
    return Survey(
        [
            replace(
                spot,
                label=spot.label.replace(spot.document, document),
                document=document,
                uri=uri,
                title=title,
                heading=heading,
                defines=spot.defines & kept,
                about=spot.about & kept,
                mentions=spot.mentions & kept,
            )
            for spot, (document, uri, title, heading) in zip(survey.spots, places, strict=True)
        ],
        names,
        {key: its for key, its in survey.aliases.items() if its[0] not in personal and its[1] in kept},
    )


def _mentions(spellings: set[str], passages: Sequence[Placed]) -> list[str]:
    names = set(filter(_MAY_BE_A_NAME.fullmatch, spellings))
    said = {name: each.node.text for each in passages for name in each.node.phrases if name in names}
    return [_around(name, text) for name, text in said.items()]


def _around(name: str, text: str) -> str:
    before, _, after = text.partition(name)
    return " ".join(before.split(" ")[-_AROUND:]) + name + " ".join(after.split(" ")[:_AROUND])
