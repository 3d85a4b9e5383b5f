import json

import numpy as np
from sqlalchemy import func, select

from wellread.core.documents import Document, Passage
from wellread.core.sources import SourceOptions
from wellread.store import (
    documents,
    resources,
    schema,
    sources,
    vectors,
)
from wellread.store.local_vector_index import FOLDER
from wellread.store.vector_index import open_vector_index


class Shelf:
    """A catalog whose vectors the test chooses."""

    def __init__(self, catalog):
        self.catalog = catalog
        self.folder = catalog.indexes / FOLDER
        self.written = 0
        with self.catalog.write() as db:
            vectors.use_embedder(db, "e")
            self.source = sources.start_reading(db, None, "file:///shelf", "folder", SourceOptions()).id
            self.resource = resources.open_resource(db, self.source, "file:///shelf")

    def store(self, name, count):
        texts = [f"text {self.written + n}" for n in range(count)]
        self.written += count
        cut = [Passage(0, 1, text, 0, text, (), name) for text in texts]
        document = Document(f"file:///shelf/{name}", name, "\n".join(texts), "text")
        with self.catalog.write() as db:
            whole = documents.Cut(document, cut, "test")
            return documents.save(db, whole, self.source, self.resource, 0, is_news=False).id

    def embed(self, rows, embedder="e"):
        with self.catalog.write() as db:
            waiting = vectors.unembedded(db, embedder, 0, len(rows))
            vectors.save(db, embedder, [passage.text_hash for passage in waiting], rows)
        return [passage.passage_id for passage in waiting]

    def put(self, name, rows):
        """Returns the document's id, and its passages'."""
        return self.store(name, len(rows)), self.embed(rows)

    def index(self, embedder="e"):
        return open_vector_index(self.catalog, embedder)

    def manifest(self):
        return json.loads((self.folder / "manifest.json").read_text())

    def sweep(self):
        with self.catalog.write() as db:
            vectors.drop_unused(db)
            return db.scalar(select(func.count()).select_from(schema.vectors))


def drawn(count, seed=0, dimensions=32, shared=0.0):
    """Unit vectors, as the catalog rounds them. `shared` is the weight of what they all have in common."""
    rows = np.random.default_rng(seed).standard_normal((count, dimensions)) + shared
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float16).astype(np.float32)


def top(ids, rows, query, count):
    return [ids[at] for at in np.argsort(-(rows @ query))[:count]]
