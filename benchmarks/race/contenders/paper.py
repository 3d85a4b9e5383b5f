"""The paper's stack: sentence-transformers, Chroma, and the nearest five in one prompt."""

from typing import Any

import chromadb
from sentence_transformers import SentenceTransformer

from ..terms import EMBEDDER, TOP
from .prompting import Chat
from .protocol import Reply, Setup, read_paragraphs, serve


class Paper:
    def __init__(self, setup: Setup) -> None:
        self._embedder = SentenceTransformer(EMBEDDER, device="cpu")
        self._client = chromadb.PersistentClient(setup.home, chromadb.Settings(anonymized_telemetry=False))
        self._collection = self._client.create_collection("paragraphs", embedding_function=None)
        self._chat = Chat(setup)

    def ingest(self, corpus: str) -> None:
        paragraphs, step = read_paragraphs(corpus), self._client.get_max_batch_size()
        for at in range(0, len(paragraphs), step):
            batch = paragraphs[at : at + step]
            texts = [f"{each.title}\n{each.text}" for each in batch]
            vectors = self._embedder.encode(texts)
            self._collection.add(ids=[each.id for each in batch], documents=texts, embeddings=vectors)

    def search(self, question: str) -> list[str]:
        return self._nearest(question)["ids"][0]

    def answer(self, question: str, brief: bool) -> Reply:
        return self._chat.answer(question, self._nearest(question)["documents"][0], brief)

    def _nearest(self, question: str) -> Any:
        return self._collection.query(query_embeddings=self._embedder.encode([question]), n_results=TOP)


if __name__ == "__main__":
    serve(Paper)
