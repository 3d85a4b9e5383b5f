"""Stand-ins for the models. They test the plumbing, and prove nothing about answers."""

import re
import zlib

import numpy as np

from wellread.encoders import Span
from wellread.encoders.tagger import Tagged
from wellread.encoders.wordpiece import WORD
from wellread.llm import Completed
from wellread.text.terms import key_terms

STRONG = "ollama:strong"


def count_words(texts):
    return [len(re.findall(r"\w+|[^\w\s]", text)) for text in texts]


class WordEmbedder:
    """Texts that share words are near each other."""

    window = 256
    overhead = 2

    def __init__(self, name="words", dimensions=256):
        self.name = name
        self.dimensions = dimensions
        self.embedded = []
        self.counted = 0

    def count_tokens(self, texts):
        self.counted += len(texts)
        return count_words(texts)

    def embed_passages(self, texts):
        self.embedded += texts
        return np.stack([self.embed_query(text) for text in texts])

    def embed_query(self, text):
        vector = np.full(self.dimensions, 1e-3, np.float32)
        for term in key_terms(text):
            vector[zlib.crc32(term.encode()) % self.dimensions] += 1
        return vector / np.linalg.norm(vector)


class WordReranker:
    """From -10 for none of the query's words to 10 for all."""

    def __init__(self, suitable=True):
        self.suitable = suitable

    def suits(self, query, texts):
        return self.suitable

    def score(self, query, texts):
        wanted = set(key_terms(query))
        return [20 * len(wanted & set(key_terms(text))) / max(1, len(wanted)) - 10 for text in texts]


class PatternReader:
    """Points to the first match of a pattern."""

    def __init__(self, pattern):
        self.pattern = pattern

    def read(self, question, texts):
        found = (re.search(self.pattern, text) for text in texts)
        return [Span(match[0], 10.0) if match else Span("", -20.0) for match in found]


class ListTagger:
    """Knows a few people by heart."""

    NAMES = frozenset(["jane", "doe", "ngozi", "okonkwo", "sean", "o", "brien"])

    def __init__(self):
        self.is_loaded = False

    def load(self):
        self.is_loaded = True

    def tag(self, texts):
        return [
            [
                Tagged(*word.span(), *[float(word[0].lower() in self.NAMES)] * 2)
                for word in WORD.finditer(text)
            ]
            for text in texts
        ]


class ScriptedModel:
    """Gives its replies in turn and then repeats the last, three characters at a time. It raises an error."""

    def __init__(self, *replies, cut_off=False, name="scripted"):
        self.replies = replies
        self.cut_off = cut_off
        self.name = name
        self.prompts = []
        self.stopped_early = False

    def stream(self, messages, max_tokens, **_):
        reply = self.replies[min(len(self.prompts), len(self.replies) - 1)]
        self.prompts.append("\n".join(message.content for message in messages))
        if isinstance(reply, Exception):
            raise reply
        self.stopped_early = True
        for at in range(0, len(reply), 3):
            yield reply[at : at + 3]
        self.stopped_early = False
        yield Completed(len(self.prompts[-1].split()), len(reply.split()), self.cut_off)

    def close(self):
        pass
