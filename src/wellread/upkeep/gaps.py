"""Gaps as people see them, by topic, and as the agent works on them, by question."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta

import numpy as np

from wellread.core.learning import Gap
from wellread.encoders import Embedder
from wellread.store.gaps import Lack
from wellread.text.terms import is_stop_word, key_terms, whole_term, words

KEPT = timedelta(days=90)
ONE_TOPIC = 0.5  # the mean cosine with a topic's questions, by all-MiniLM-L6-v2; chosen by eye
WORDS_IN_A_NAME = 4


def repeats(lacks: Sequence[Lack]) -> list[list[Lack]]:
    """Those that are open, with each user's askings of one question together, oldest first."""
    alike = defaultdict(list)
    for lack in (each for each in lacks if not each.asked.closed_by):
        alike[lack.user_name, lack.asked.question.casefold().rstrip("?. ")].append(lack)
    return list(alike.values())


def by_topic(lacks: Sequence[Lack], embedder: Embedder) -> list[Gap]:
    """Open ones first, and then the most asked."""
    vectors = {text: embedder.embed_query(text) for text in {each.asked.question for each in lacks}}
    topics: list[list[Lack]] = []
    sums: list[np.ndarray] = []
    for lack in lacks:
        vector = vectors[lack.asked.question]
        nearness = [float(total @ vector) / len(topic) for total, topic in zip(sums, topics, strict=True)]
        if max(nearness, default=0) < ONE_TOPIC:
            topics.append([lack])
            sums.append(vector)
        else:
            topics[at := int(np.argmax(nearness))].append(lack)
            sums[at] = sums[at] + vector
    found = [
        Gap(_name(topic), all(each.asked.closed_by for each in topic), tuple(each.asked for each in topic))
        for topic in topics
    ]
    return sorted(found, key=lambda gap: (gap.closed, -len(gap.questions)))


def _name(topic: Sequence[Lack]) -> str:
    """The words that most of its questions share, as the first of them has them."""
    questions = list(dict.fromkeys(each.asked.question for each in topic))
    counts = Counter(term for question in questions for term in key_terms(question))
    said = {
        whole_term(word): word for q in reversed(questions) for word in words(q) if not is_stop_word(word)
    }
    best = sorted(said, key=lambda term: (-counts[term], -len(said[term])))[:WORDS_IN_A_NAME]
    shared = [term for term in best if counts[term] > 1] or best
    return " ".join(said[term] for term in counts if term in shared) or questions[0]
