from datetime import UTC, datetime

from tests.fakes import WordEmbedder, WordReranker
from wellread.agent import loop
from wellread.agent.actions import CallTool
from wellread.agent.packing import Packer
from wellread.agent.scratchpad import Scratchpad
from wellread.agent.tools import Findings, Toolbox
from wellread.agent.writer import Writer
from wellread.core.answers import Evidence
from wellread.core.events import Started
from wellread.core.settings import Settings


def test_a_planner_that_never_stops_still_gets_an_answer_marked_truncated():
    class Restless:
        def next_action(self, notes):
            return CallTool("clock", {})

    text = "The time is 12:00."
    reading = Evidence("tool", "tool:clock", "Clock", text, text, datetime.now(UTC))
    tools = Toolbox({"clock": lambda: Findings((reading,))})
    writer = Writer(Packer(WordReranker(), WordEmbedder()), lambda: None, Settings())

    *_, finished = loop.run(Scratchpad(Started("a", "s", "What is the time?")), Restless(), tools, writer)

    answer = finished.answer
    assert (answer.text, answer.truncated, len(answer.steps)) == (f"{text} [1]", True, loop.MAX_TOOL_CALLS)
    assert (answer.citations[0].kind, answer.citations[0].pin) == ("tool", None)
