"""Builds a synthetic library of any size, through the product's own store.

Nothing in it is real. Words and names are made of syllables and drawn by Zipf's law, passages mention
other documents' titles, and vectors are drawn around topics and documents rather than embedded.
"""

import itertools
import json
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wellread.core.documents import Document, Passage
from wellread.core.sources import SourceOptions
from wellread.encoders import Vectors
from wellread.store import documents, resources, sources, vectors
from wellread.store.catalog import Catalog
from wellread.text.names import candidate_phrases

DIMENSIONS = 384
QUERIES = 200
PASSAGES_PER_DOCUMENT = 10
SENTENCES, SENTENCE_WORDS = 5, 14  # each sentence also has a name or a title
WORDS, NAMES, TOPICS = 200_000, 300_000, 1_000
# Shares of a vector's variance. Any two passages have a cosine near 0.08, two of one topic 0.25, and two
# of one document 0.55.
COMMON, TOPIC, DOCUMENT, PASSAGE = 0.08, 0.17, 0.30, 0.45
QUERY_COSINE = 0.65  # with the passage that it asks about
_DOCUMENTS_PER_COMMIT = 1_000
_FUNCTION_WORDS = ["the", "of", "and", "to", "a", "in", "is", "that", "for", "it", "as", "with", "on", "by"]
_SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprtvz" for vowel in "aiou"]


class Zipf:
    """Draws ranks below `size`, each in proportion to 1 / (rank + `flat`)."""

    def __init__(self, size: int, random: np.random.Generator, flat: float = 2.7) -> None:
        shares = np.cumsum(1 / (np.arange(size) + flat))
        self._bounds, self._random = shares / shares[-1], random

    def draw(self, *shape: int) -> NDArray[np.intp]:
        return np.searchsorted(self._bounds, self._random.random(shape))


class World:
    """The vocabulary, titles and topics from which documents and queries are drawn."""

    def __init__(self, size: int) -> None:
        self.random = random = np.random.default_rng(0)
        spelt = ("".join(parts) for n in (2, 3, 4) for parts in itertools.product(_SYLLABLES, repeat=n))
        self.words = np.array([*_FUNCTION_WORDS, *itertools.islice(spelt, WORDS)], object)
        self.names, self.titles = self._capitalised(NAMES), self._capitalised(size)
        self._word, self._topic = Zipf(WORDS, random), Zipf(TOPICS, random)
        self._name, self._title = Zipf(NAMES, random, 20), Zipf(size, random, 20)
        # As in real embeddings, some directions vary far more than others.
        self._spread = (np.arange(DIMENSIONS, dtype=np.float32) + 10) ** -0.5
        self._common, self._topics = self._directions(1), self._directions(TOPICS)

    def documents(self, numbers: range) -> list[documents.Cut]:
        shape = (len(numbers), PASSAGES_PER_DOCUMENT, SENTENCES)
        words = self.words[self._word.draw(*shape, SENTENCE_WORDS + 1)]
        words[..., SENTENCE_WORDS // 2] = self.names[self._name.draw(*shape)]
        words[:, :, -1, SENTENCE_WORDS // 2] = self.titles[self._title.draw(*shape[:2])]
        return [
            _cut(number, self.titles[number], [" ".join(f"The {' '.join(s)}." for s in p) for p in passages])
            for number, passages in zip(numbers, words.tolist(), strict=True)
        ]

    def vectors(self, count: int) -> Vectors:
        """For the passages of so many documents."""
        topics = self._topics[self._topic.draw(count)]
        centres = COMMON**0.5 * self._common + TOPIC**0.5 * topics + DOCUMENT**0.5 * self._directions(count)
        own = self._directions(count * PASSAGES_PER_DOCUMENT)
        return _unit(np.repeat(centres, PASSAGES_PER_DOCUMENT, axis=0) + PASSAGE**0.5 * own)

    def query(self, passage: Passage, vector: Vectors) -> tuple[str, list[float]]:
        """Eight of a passage's words, common ones included, with its title and a vector near its own."""
        plain = [word.rstrip(".") for word in passage.text.split() if word.islower()]
        words = self.random.choice(plain, 8, replace=False)
        near = _unit(QUERY_COSINE * vector + (1 - QUERY_COSINE**2) ** 0.5 * self._directions(1))
        return f"What {' '.join(words[:4])} {passage.context} {' '.join(words[4:])}?", near[0].tolist()

    def _capitalised(self, count: int) -> NDArray[np.object_]:
        pairs = self.words[self.random.integers(WORDS // 2, WORDS, (count, 2))]
        return np.array([f"{first}n {last}r".title() for first, last in pairs], object)

    def _directions(self, count: int) -> Vectors:
        return _unit(self.random.standard_normal((count, DIMENSIONS), np.float32) * self._spread)


class SyntheticEmbedder:
    """Gives each of the library's queries its vector, and any other text a random one."""

    name = "synthetic"
    window = 256
    overhead = 2

    def __init__(self, home: Path) -> None:
        saved = json.loads((home / "queries.json").read_text())
        self.queries = {text: np.array(vector, np.float32) for text, vector in saved.items()}

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return [len(text.split()) for text in texts]

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        return np.stack([self.embed_query(text) for text in texts])

    def embed_query(self, text: str) -> Vectors:
        if text in self.queries:
            return self.queries[text]
        random = np.random.default_rng(zlib.crc32(text.encode()))
        return _unit(random.standard_normal(DIMENSIONS, np.float32))


def build(home: Path, passages: int) -> None:
    """Writes the catalog, and last of all `queries.json`. The indexes are left to the product."""
    size = passages // PASSAGES_PER_DOCUMENT
    world, catalog = World(size), Catalog(home)
    asked = set(world.random.choice(size, min(QUERIES, size), replace=False).tolist())
    queries: dict[str, list[float]] = {}
    with catalog.write() as db:
        vectors.use_embedder(db, SyntheticEmbedder.name)
        source = sources.start_reading(db, None, "file:///synthetic", "folder", SourceOptions())
        resource = resources.open_resource(db, source.id, source.uri)
        sources.finish_reading(db, source, has_changed=False)
    done = 0
    for start in range(0, size, _DOCUMENTS_PER_COMMIT):
        numbers = range(start, min(size, start + _DOCUMENTS_PER_COMMIT))
        cuts, rows = world.documents(numbers), world.vectors(len(numbers))
        with catalog.write() as db:
            db.exec_driver_sql("PRAGMA cache_size = -500000")
            for cut in cuts:
                documents.save(db, cut, source.id, resource, keep_versions=1, is_news=False)
            waiting = vectors.unembedded(db, SyntheticEmbedder.name, done, len(rows))
            vectors.save(db, SyntheticEmbedder.name, [passage.text_hash for passage in waiting], rows)
            done = waiting[-1].passage_id
        for at in sorted(number - start for number in asked.intersection(numbers)):
            queries.update([world.query(cuts[at].passages[0], rows[at * PASSAGES_PER_DOCUMENT])])
    catalog.close()
    (home / "queries.json").write_text(json.dumps(queries))


def _cut(number: int, title: str, texts: list[str]) -> documents.Cut:
    passages, start = [], 0
    for text in texts:
        end = start + len(text)
        passages.append(Passage(start, end, text, 0, text, (), title, phrases=candidate_phrases(text)))
        start = end + 2
    document = Document(f"file:///synthetic/{number}.md", title, "\n\n".join(texts), "markdown")
    return documents.Cut(document, passages, "synthetic")


def _unit(rows: Vectors) -> Vectors:
    unit: Vectors = (rows / np.linalg.norm(rows, axis=-1, keepdims=True)).astype(np.float32)
    return unit
