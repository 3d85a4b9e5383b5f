"""Chooses the sentences, rows and code that are worth a model's time."""

from collections.abc import Sequence
from itertools import groupby

from wellread.agent.dossier import Dossier, Graded
from wellread.agent.excerpts import Excerpt, joined
from wellread.agent.paragraphs import Paragraph
from wellread.text.tokens import rough_tokens

# In the units of `Graded.worth`, and chosen with them.
MARGIN = 6.0  # how far below the best excerpt another may be
NEIGHBOUR_PENALTY = 1.5

# In a paragraph's chance of holding the answer.
ENOUGH = 0.9
LONG_SHOT = 0.03
BESIDE_THE_POINT = 5.0  # how far below the likeliest section another may be, in reranker logits
MOST_SECTIONS = 3


def pack(graded: Sequence[Graded], budget: int, margin: float = MARGIN) -> list[list[Excerpt]]:
    """The very best excerpt and those next best within `budget` tokens, by the section they are from."""
    worth = _with_neighbours(graded)
    chosen: set[int] = set()
    headed: set[tuple[str, str]] = set()
    for index in sorted(range(len(graded)), key=lambda index: -worth[index]):
        wanted, excerpt = {index, index + 1} if _introduces(graded, index) else {index}, graded[index].excerpt
        cost = sum(rough_tokens(graded[new].excerpt.text) for new in wanted - chosen)
        cost += (
            0 if excerpt.evidence.place in headed else rough_tokens(excerpt.evidence.label + excerpt.header)
        )
        if worth[index] >= max(worth) - margin and (cost <= budget or not chosen):
            chosen |= wanted
            headed.add(excerpt.evidence.place)
            budget -= cost
    in_order = (graded[index].excerpt for index in sorted(chosen))
    return [list(run) for _, run in groupby(in_order, key=lambda excerpt: excerpt.evidence.place)]


def pack_paragraphs(dossier: Dossier, budget: int, needed: Sequence[Excerpt] = ()) -> list[list[Excerpt]]:
    """The likeliest paragraph, those with what is `needed`, and others until the answer is likely among them.

    It reads better than `pack`, which is for a reader that only has to find a few words.
    """
    prospects = dossier.prospects()
    first = prospects[0][0]
    if _cost([first]) > budget:
        return pack(dossier.graded, budget)
    lead = dossier.section_with(first.excerpts[0])
    places = {each.place for each in dossier.sections if each.fit >= lead.fit - BESIDE_THE_POINT}
    chosen = [(each, chance) for each, chance in prospects if each is first or any(map(each.has, needed))]
    for paragraph, chance in sorted(prospects, key=lambda each: -each[1] / _cost([each[0]]) ** 0.5):
        if sum(its for _, its in chosen) >= ENOUGH:
            break
        is_worth_it = chance > LONG_SHOT and paragraph.place in places and (paragraph, chance) not in chosen
        if is_worth_it and _fits([paragraph, *(each for each, _ in chosen)], budget):
            chosen.append((paragraph, chance))
    taken = {each for each, _ in chosen}
    sections = {each.place: dossier.section_with(each.excerpts[0]) for each, _ in chosen}
    return [
        [excerpt for each in section.paragraphs if each in taken for excerpt in each.excerpts]
        for section in sections.values()
    ]


def as_sources(runs: Sequence[Sequence[Excerpt]]) -> list[str]:
    return [f"{run[0].evidence.label}\n{joined(run)}" for run in runs]


def _fits(paragraphs: Sequence[Paragraph], budget: int) -> bool:
    return _cost(paragraphs) <= budget and len({each.place for each in paragraphs}) <= MOST_SECTIONS


def _cost(paragraphs: Sequence[Paragraph]) -> int:
    labels = {each.excerpts[0].evidence.label for each in paragraphs}
    return sum(map(rough_tokens, [*labels, *(each.text for each in paragraphs)]))


def _introduces(graded: Sequence[Graded], index: int) -> bool:
    """Whether it is a line such as "To restore one, run:", which is no use without the next."""
    first, *following = (item.excerpt for item in graded[index : index + 2])
    return first.text.endswith(":") and any(
        item.evidence is first.evidence and item.kind != "row" for item in following
    )


def _with_neighbours(graded: Sequence[Graded]) -> list[float]:
    """The sentence that matches a question often leaves the answer to the next, or to the list below."""
    worth = [item.worth for item in graded]
    for index in range(1, len(graded)):
        before, after = graded[index - 1].excerpt, graded[index].excerpt
        if before.evidence is not after.evidence or after.kind == "row":
            continue
        if after.is_item and (before.is_item or _introduces(graded, index - 1)):
            worth[index] = max(worth[index], worth[index - 1])
        else:
            worth[index] = max(worth[index], graded[index - 1].worth - NEIGHBOUR_PENALTY)
    return worth
