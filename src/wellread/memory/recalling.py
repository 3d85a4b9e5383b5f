"""Which memories bear on a question."""

from collections.abc import Sequence

from wellread.core.events import Recalled
from wellread.core.learning import Memory
from wellread.encoders import Embedder
from wellread.text.terms import key_terms, terms
from wellread.text.tokens import rough_tokens

# Cosines of all-MiniLM-L6-v2, chosen on the cases of tests/memory/test_recalling.py.
SAME_QUESTION = 0.85
LIKE_QUESTION = 0.6
RELATED = 0.3
MOST_COMPARED = 50  # by meaning; those that share most words, and then the latest

_ASKING = frozenset(
    terms("tell remind again please know many much long often now current currently use get need set default")
)


def recall(question: str, memories: Sequence[Memory], tokens: int, embedder: Embedder) -> Recalled:
    """Answers come first under the budget, and then preferences."""
    asked = set(key_terms(question))
    facts = [each for each in memories if each.kind != "preference"]
    facts = sorted(facts, key=lambda each: -len(asked & _terms(each)))[:MOST_COMPARED]
    vector = embedder.embed_query(question) if facts else None
    cosines = {
        each: float(embedder.embed_query(each.about or each.text) @ vector)
        for each in facts
        if vector is not None
    }
    ranked = sorted(facts, key=lambda each: -cosines[each])
    answers = [each for each in ranked if _answers(each, question, cosines[each])]
    related = [each for each in ranked if each.kind == "fact" and cosines[each] >= RELATED]
    chosen = []
    for memory in dict.fromkeys(
        [*answers, *(each for each in memories if each.kind == "preference"), *related]
    ):
        if (cost := rough_tokens(memory.text)) <= tokens:
            chosen.append(memory)
            tokens -= cost
    return Recalled(
        tuple(each for each in chosen if each in answers),
        tuple(each for each in chosen if each not in answers),
    )


def closest(words: str, memories: Sequence[Memory]) -> Memory | None:
    """The only one that has all these words, or with no words the latest."""
    wanted = set(key_terms(words))
    fitting = [each for each in memories if wanted <= _terms(each)]
    return fitting[0] if len(fitting) == 1 or (fitting and not wanted) else None


def _answers(memory: Memory, question: str, cosine: float) -> bool:
    """A question that puts another word in the place of one of the memory's is about another thing."""
    asked, held = set(key_terms(question)) - _ASKING, _terms(memory)
    subject = set(key_terms(memory.about)) - _ASKING
    if not asked:
        return False
    if asked <= held:
        return len(asked) > 1 or cosine >= (LIKE_QUESTION if _is_of_the_world(question) else RELATED)
    is_swapped = bool(subject - asked) and any(any(map(str.isdigit, term)) for term in asked - held)
    if memory.about and cosine >= SAME_QUESTION and not is_swapped:
        return True
    return cosine >= LIKE_QUESTION and len(asked - held) == 1 and len(subject) > 1 and subject <= asked


def _is_of_the_world(question: str) -> bool:
    """ "What is my name?" is about the asker, and "What is PostgreSQL?" is not."""
    return not {"my", "our", "i", "we"} & set(question.lower().rstrip("?").split())


def _terms(memory: Memory) -> set[str]:
    return set(terms(f"{memory.about}\n{memory.text}"))
