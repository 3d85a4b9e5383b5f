"""haiku.rag's ingest and search, with its models on servers."""

import asyncio
from pathlib import Path

from docling_core.types.doc import DocItemLabel, DoclingDocument
from haiku.rag.client import DocumentImport, HaikuRAG
from haiku.rag.config import AppConfig

from ..terms import DIMENSIONS, EMBEDDER, RERANKER, TOP
from .prompting import Chat
from .protocol import Paragraph, Reply, Setup, read_paragraphs, serve


class Haiku:
    def __init__(self, setup: Setup) -> None:
        served = {"base_url": setup.encoders_url, "api_key": setup.key}
        config = AppConfig(
            storage={"data_dir": setup.home},
            embeddings={
                "model": {"provider": "openai", "name": EMBEDDER, "vector_dim": DIMENSIONS, **served}
            },
            reranking={"model": {"provider": "vllm", "name": RERANKER, **served}},
            processing={"chunking_tokenizer": EMBEDDER},
        )
        self._run = asyncio.Runner().run
        self._client = self._run(HaikuRAG(Path(setup.home, "db"), config, create=True).__aenter__())
        self._chat = Chat(setup)

    def ingest(self, corpus: str) -> None:
        self._run(self._import(read_paragraphs(corpus)))

    def search(self, question: str) -> list[str]:
        return [found.document_uri for found in self._run(self._client.search(question, limit=TOP))]

    def answer(self, question: str, brief: bool) -> Reply:
        found = self._run(self._client.search(question, limit=TOP))
        expanded = self._run(self._client.expand_context(found))  # to the whole paragraph, with its title
        return self._chat.answer(question, [each.content for each in expanded], brief)

    async def _import(self, paragraphs: list[Paragraph]) -> None:
        """In one batch, since `create_document` would write every table once for each paragraph."""
        imports = []
        for paragraph in paragraphs:
            document = DoclingDocument(name=paragraph.id)
            document.add_title(paragraph.title)
            document.add_text(DocItemLabel.TEXT, paragraph.text)
            chunks = await self._client.chunk(document)
            imports.append(DocumentImport(document, chunks, uri=paragraph.id, title=paragraph.title))
        await self._client.import_documents(imports)


if __name__ == "__main__":
    serve(Haiku)
