import json

import pytest

from tests.evaluate.conftest import json_lines
from wellread import SourceError
from wellread.core.events import Understood
from wellread.core.settings import Settings
from wellread.evaluate.plan import Plan, parse_floor
from wellread.evaluate.replaying import Exchange, Replayer, Rewritten
from wellread.evaluate.rewriting import GOOD, evaluate, read_follow_ups
from wellread.llm import Completed, Message

TURN = {
    "history": [{"question": "What is limescale?", "answer": None}],
    "question": "Is it harmful?",
    "rewrite": "Is limescale harmful?",
}


@pytest.fixture
def turns(folder):
    return lambda *rows: read_follow_ups(folder({"turns.jsonl": json_lines(rows)}) / "turns.jsonl")


def test_a_rewrite_is_compared_with_the_turn_unchanged(turns, tmp_path):
    planned = Plan(floors=(parse_floor("f1=0.9", GOOD),), results=tmp_path / "results.jsonl")
    report = evaluate(turns(TURN), planned, model="none")
    assert [each.metrics["f1"].value for each in report.configurations] == pytest.approx([2 / 3, 1])
    assert report.below_floor == ()
    rows = map(json.loads, planned.results.read_text().splitlines())
    assert [row["text"] for row in rows] == [TURN["question"], TURN["rewrite"]]


def test_a_conversation_stays_in_one_half(turns):
    read = turns(*(TURN | {"id": name} for name in ("2019-32_1", "2019-32_2", "2019-33_2")))
    assert [turn.half for turn in read] == ["tune", "tune", "report"]


def test_a_history_that_is_not_turns_is_named(turns):
    with pytest.raises(SourceError, match=r'Line 2 .*"history"'):
        turns(TURN, TURN | {"history": ["What is limescale?"]})


def test_earlier_turns_are_understood_once_and_later_ones_build_on_them(monkeypatch):
    class Shouting:
        name = "shouting"

        def stream(self, messages, max_tokens, **_):
            yield from (messages[0].content.upper(), Completed(1, 1, False))

    def understand(question, history, consult, budget):
        seen.append((history.summary, [turn.understood for turn in history.turns]))
        meant = yield from consult("follow_up", [Message("user", question)], 9)
        return Understood(meant, "about a", 1) if question == "c" else Understood(meant)

    seen = []
    monkeypatch.setattr("wellread.evaluate.replaying.understand", understand)
    replayer, earlier = Replayer(Shouting(), Settings()), [Exchange(text, "") for text in "abc"]
    assert replayer.rewrite("b", earlier[:1]) == Rewritten("B", model_calls=1)
    assert replayer.rewrite("d", earlier) == Rewritten("D", model_calls=1)
    assert seen == [("", []), ("", ["A"]), ("", ["A", "B"]), ("about a", ["B", "C"])]
