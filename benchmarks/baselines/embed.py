"""The usual stack: sentence-transformers and Chroma, as they come. Prints its seconds after loading."""

import json
import sys
import time
from pathlib import Path

import chromadb
from sentence_transformers import SentenceTransformer

passages_file, folder = sys.argv[1:]
texts = json.loads(Path(passages_file).read_text())
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
client = chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False))
collection = client.create_collection("passages", embedding_function=None)

started = time.perf_counter()
vectors = model.encode(texts)
step = client.get_max_batch_size()
for at in range(0, len(texts), step):
    batch = texts[at : at + step]
    ids = [str(at + offset) for offset in range(len(batch))]
    collection.add(ids=ids, documents=batch, embeddings=vectors[at : at + step])
print(time.perf_counter() - started)
