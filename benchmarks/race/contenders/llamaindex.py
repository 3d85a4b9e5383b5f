"""LlamaIndex with hybrid search and reranking."""

from functools import cached_property
from pathlib import Path

import Stemmer
from llama_index.core import ChatPromptTemplate, Document, QueryBundle, Settings, VectorStoreIndex
from llama_index.core.callbacks import CallbackManager, TokenCountingHandler
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.postprocessor import SentenceTransformerRerank
from llama_index.core.query_engine import RetrieverQueryEngine
from llama_index.core.retrievers import QueryFusionRetriever
from llama_index.embeddings.huggingface import HuggingFaceEmbedding
from llama_index.llms.openai_like import OpenAILike
from llama_index.retrievers.bm25 import BM25Retriever

from ..terms import BRIEF_TOKENS, CONTEXT_TOKENS, EMBEDDER, FULL_TOKENS, RERANKER, TOP
from .prompting import BRIEFLY, QUESTION, SYSTEM
from .protocol import Reply, Setup, read_paragraphs, serve

_CANDIDATES = 20
_BATCH = 32  # the default of sentence-transformers
_BRIEF_PROMPT = ChatPromptTemplate.from_messages([("system", SYSTEM), ("user", QUESTION + BRIEFLY)])


class LlamaIndex:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._counter = TokenCountingHandler()
        Settings.embed_model = HuggingFaceEmbedding(EMBEDDER, device="cpu", embed_batch_size=_BATCH)
        Settings.llm = self._llm(FULL_TOKENS)

    def ingest(self, corpus: str) -> None:
        documents = [
            Document(id_=each.id, text=each.text, metadata={"title": each.title})
            for each in read_paragraphs(corpus)
        ]
        nodes = SentenceSplitter().get_nodes_from_documents(documents)
        # It batches in the order given. Like lengths together save the padding, as the other peers do.
        nodes.sort(key=lambda node: len(node.get_content()))
        index = VectorStoreIndex(nodes)
        keywords = BM25Retriever.from_defaults(
            nodes=nodes, similarity_top_k=_CANDIDATES, stemmer=Stemmer.Stemmer("english"), language="english"
        )
        index.storage_context.persist(self._setup.home)
        keywords.persist(str(Path(self._setup.home, "bm25")))
        self._retriever = QueryFusionRetriever(
            [index.as_retriever(similarity_top_k=_CANDIDATES), keywords],
            mode="relative_score",
            similarity_top_k=_CANDIDATES,
            num_queries=1,  # more would have the chat model rewrite every query
            use_async=False,
        )

    def search(self, question: str) -> list[str]:
        return [found.node.ref_doc_id for found in self._engines[False].retrieve(QueryBundle(question))]

    def answer(self, question: str, brief: bool) -> Reply:
        counter = self._counter
        counter.reset_counts()
        text = str(self._engines[brief].query(question))
        tokens = counter.prompt_llm_token_count, counter.completion_llm_token_count
        return Reply(text, len(counter.llm_token_counts), *tokens)

    @cached_property
    def _engines(self) -> dict[bool, RetrieverQueryEngine]:
        """By whether they are brief. A full answer has LlamaIndex's own prompt."""
        reranker = SentenceTransformerRerank(model=RERANKER, top_n=TOP, device="cpu")
        Settings.callback_manager = CallbackManager([self._counter])  # only now, or it would slow ingest
        return {
            brief: RetrieverQueryEngine.from_args(
                self._retriever,
                llm=self._llm(BRIEF_TOKENS if brief else FULL_TOKENS),
                node_postprocessors=[reranker],
                text_qa_template=_BRIEF_PROMPT if brief else None,
            )
            for brief in (False, True)
        }

    def _llm(self, max_tokens: int) -> OpenAILike:
        return OpenAILike(
            model="chat",
            api_base=self._setup.chat_url,
            api_key=self._setup.key,
            is_chat_model=True,
            context_window=CONTEXT_TOKENS,
            max_tokens=max_tokens,
            temperature=0,
            timeout=600,
            max_retries=0,
        )


if __name__ == "__main__":
    serve(LlamaIndex)
