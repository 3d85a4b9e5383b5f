"""Who runs, how each is set up, and who does not run."""

from dataclasses import dataclass

WELLREAD, PAPER = "wellread", "paper"


@dataclass(frozen=True)
class Entrant:
    label: str
    setup: str
    least_python: tuple[int, int] = (3, 11)
    served_encoders: bool = False
    """Its embedder and reranker are on a server, which runs in the environment of the paper's stack."""


ENTRANTS = {
    WELLREAD: Entrant(
        "wellread",
        "Its defaults, through `Library`. It runs the embedder and the reranker in int8, and has two small "
        "models that the peers lack: a reader and a checker. It may answer without the chat model, or "
        "decline, which scores 0 but counts in its times; the peers always call the model.",
    ),
    PAPER: Entrant(
        "Paper's stack",
        "sentence-transformers and Chroma; the 5 nearest paragraphs go into one prompt.",
    ),
    "llamaindex": Entrant(
        "LlamaIndex",
        "Vector and BM25 retrievers fused by relative score, the best 20 reranked to 5, and its query "
        "engine. Its default stores, saved to disk.",
    ),
    "haiku": Entrant(
        "haiku.rag",
        "Batch import into LanceDB, hybrid search, its optional reranking at the default depth of 50 to 5, "
        "and context expansion. Its embedder and reranker are on a loopback server (sentence-transformers), "
        "which counts in its memory and times but not in its install. Its own `ask`, an agent that searches "
        "by calling tools, is not raced: its results go into the same prompt as the paper's stack uses.",
        least_python=(3, 12),
        served_encoders=True,
    ),
}

NOT_RUN = {
    "LightRAG": "Not entered. It has the chat model extract a graph from every chunk, and for that its "
    "README (1.5.7) calls Qwen3-30B-A3B a reasonable minimum among local models, far above this race's.",
    "RAGLite": "Not entered, and not tried. haiku.rag stands for the ready-made RAG libraries.",
}
