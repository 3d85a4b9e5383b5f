from itertools import combinations_with_replacement

import pytest

from wellread.llm.reasoning import ReasoningFilter


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ('<think>try {x}</think>{"q":"tls"}', '{"q":"tls"}'),
        ("\n<think>\n\n</think>\n\nUse TLS.", "Use TLS."),
        ("<think>a < b </thin </think>Yes", "Yes"),
        ("<think>one</think> <think>two</think>Yes", "Yes"),
        ("</think>\n\nYes", "Yes"),
        ("<think>never closed", ""),
        ("<thead> is a tag", "<thead> is a tag"),
        ("<thi", "<thi"),
        ("Wrap it in <think> and </think>.", "Wrap it in <think> and </think>."),
    ],
)
def test_reasoning_is_dropped_however_the_reply_is_split(reply, shown):
    for first, second in combinations_with_replacement(range(len(reply) + 1), 2):
        reasoning = ReasoningFilter()
        pieces = [reasoning.feed(piece) for piece in (reply[:first], reply[first:second], reply[second:])]
        assert "".join(pieces) + reasoning.flush() == shown


@pytest.mark.parametrize("reply", ["try {x}</think>Yes", "<think>a</think>Yes", "Yes"])
def test_reasoning_is_dropped_for_a_model_that_may_omit_the_opening_tag(reply):
    for at in range(len(reply) + 1):
        reasoning = ReasoningFilter(omits_opening_tag=True)
        assert reasoning.feed(reply[:at]) + reasoning.feed(reply[at:]) + reasoning.flush() == "Yes"


def test_an_ordinary_reply_is_not_held_back():
    assert ReasoningFilter().feed("Y") == "Y"
