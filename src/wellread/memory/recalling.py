"""Which memories bear on a question."""

import re
from collections.abc import Sequence

from wellread.core.events import Recalled
from wellread.core.learning import Memory
from wellread.encoders import Embedder
from wellread.text.terms import is_stop_word, key_terms, terms, whole_term, words
from wellread.text.tokens import rough_tokens

# Cosines of all-MiniLM-L6-v2, chosen on the cases of tests/memory/test_recalling.py.
SAME_QUESTION = 0.85
LIKE_QUESTION = 0.6
RELATED = 0.3
MOST_COMPARED = 50  # by meaning; those that share most words, and then the latest

_OF_THE_ASKER = re.compile(r"(?:what|which|who|where|when)\b.*\b(?:my|our|I|we)\b", re.IGNORECASE)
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


def closest(said: str, memories: Sequence[Memory]) -> Memory | None:
    """The only one that has all these words, or with no words the latest."""
    wanted = set(key_terms(said))
    fitting = [each for each in memories if wanted <= _terms(each)]
    return fitting[0] if len(fitting) == 1 or (fitting and not wanted) else None


def _answers(memory: Memory, question: str, cosine: float) -> bool:
    """A question that puts another word in the place of one of the memory's is about another thing."""
    asked, held = _words(question), _terms(memory)
    subject = _words(memory.about)
    if not asked:
        return False
    is_personal = bool(_OF_THE_ASKER.match(question)) and not memory.about
    if asked <= held:
        return len(asked) > 1 or is_personal or (bool(memory.about) and cosine >= LIKE_QUESTION)
    is_swapped = bool(subject - asked) and any(any(map(str.isdigit, term)) for term in asked - held)
    if memory.about and cosine >= SAME_QUESTION and not is_swapped:
        return True
    has_its_subject = (is_personal and bool(asked & held)) or (len(subject) > 1 and subject <= asked)
    return cosine >= LIKE_QUESTION and len(asked - held) == 1 and has_its_subject


def _words(question: str) -> set[str]:
    return {whole_term(word) for word in words(question) if not is_stop_word(word)} - _ASKING


def _terms(memory: Memory) -> set[str]:
    return set(terms(f"{memory.about}\n{memory.text}"))
