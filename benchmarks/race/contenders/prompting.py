"""The prompt of a peer that has none of its own. It offers no "I don't know", which would score 0."""

from collections.abc import Iterable

from openai import OpenAI

from ..terms import BRIEF_TOKENS, FULL_TOKENS
from .protocol import Reply, Setup

SYSTEM = "You answer questions using only the documentation given."
QUESTION = "Documentation:\n\n{context_str}\n\nQuestion: {query_str}"
BRIEFLY = "\nReply with only the few words that answer the question, and nothing else."


class Chat:
    def __init__(self, setup: Setup) -> None:
        self._client = OpenAI(base_url=setup.chat_url, api_key=setup.key, max_retries=0)

    def answer(self, question: str, passages: Iterable[str], brief: bool) -> Reply:
        prompt = QUESTION.format(context_str="\n\n".join(passages), query_str=question) + BRIEFLY * brief
        completion = self._client.chat.completions.create(
            model="chat",
            messages=[{"role": "system", "content": SYSTEM}, {"role": "user", "content": prompt}],
            temperature=0,
            max_tokens=BRIEF_TOKENS if brief else FULL_TOKENS,
        )
        used = completion.usage
        return Reply(
            completion.choices[0].message.content or "", 1, used.prompt_tokens, used.completion_tokens
        )
