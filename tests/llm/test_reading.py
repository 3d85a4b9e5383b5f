"""Reasoning, schemas and tool calls, as each API delivers them."""

import json

import pytest

from tests.llm.mock_chat import QUERY, SEARCH, Says, ask, every_api, opened
from wellread.core.errors import ModelError
from wellread.llm import Completed, Message, Misfit

CALL = '{"name": "search", "arguments": {"q": "tls"}}'


def calls(completed):
    return [(call.name, call.arguments) for call in completed.calls]


@every_api
@pytest.mark.parametrize(
    "reply", [Says(["Yes"], thoughts=500), Says(["<thi", "nk>", *["hm "] * 496, "</think>\n", "\n", "Yes"])]
)
def test_a_model_found_to_reason_gets_an_allowance_for_it(server, spec, reply):
    server.replies, model = [reply], opened(spec)
    assert ask(model) == ask(model) == ("Yes", Completed(700, 501, cut_off=False))
    assert len(server.requests) == 3


@every_api
def test_the_allowance_does_not_lengthen_the_reply(server, spec):
    server.replies = [Says(list("abcdef"), thoughts=10)]
    assert ask(spec, max_tokens=3) == ("abc", Completed(700, 16, cut_off=True))


@every_api
@pytest.mark.parametrize("reply", [Says(["Yes"], thoughts=5000), Says(["<think>", "hm"])])
def test_unfinished_reasoning_is_an_error_and_not_an_answer(server, spec, reply):
    server.replies = [reply]
    with pytest.raises(ModelError, match="cut off while reasoning"):
        ask(spec)


@pytest.mark.parametrize("pieces", [[*["hm "] * 100, "</th", "ink>", "Yes"], ["Yes"]])
def test_a_known_reasoner_may_omit_the_opening_tag(server, pieces):
    server.replies = [Says(pieces)]
    assert ask("openai:deepseek-ai/DeepSeek-R1-Distill-Qwen-14B")[0] == "Yes"


def test_a_known_reasoner_streams_once_its_reasoning_has_come_apart(server):
    server.replies = [Says(["A", "B"], thoughts=2)]
    assert list(opened("ollama:deepseek-r1:14b").stream([Message("user", "Why?")], 9))[:-1] == ["A", "B"]


def test_unmarked_reasoning_that_got_out_is_an_error_once(server):
    server.replies, model = [Says(["hm", "</think>", "Yes"])], opened("openai:m")
    with pytest.raises(ModelError, match="reasoning in its reply"):
        ask(model)
    assert ask(model)[0] == "Yes"


def test_an_answer_may_be_about_the_closing_tag(server):
    server.replies = [Says(["End with ", "</\u200bthink>."])]
    assert ask("openai:m", "What is </think> for?")[0] == "End with </think>."


@every_api
@pytest.mark.parametrize(
    "reply",
    ['<think>try {x}</think>{"q":"tls"}', 'try {x}</think>{"q":"tls"}', 'Sure:\n```json\n{"q":"tls"\n```'],
)
def test_a_reply_to_a_schema_is_only_json(server, spec, reply):
    server.replies = [Says([reply[at : at + 3] for at in range(0, len(reply), 3)])]
    assert json.loads(ask(spec, schema=QUERY)[0]) == {"q": "tls"}


@every_api
def test_a_reply_that_ignores_the_schema_is_an_error(server, spec):
    server.replies = [Says(['{"query": "tls"}'])]
    with pytest.raises(Misfit, match=r"did not keep to the schema \(q is missing\)"):
        ask(spec, schema=QUERY)


@every_api
@pytest.mark.parametrize("arguments", [{"q": "tls"}, '{"q":"tls"', json.dumps('{"q":"tls"}')])
def test_tool_calls_are_gathered_and_repaired(server, spec, arguments):
    server.replies = [Says(["Looking."], calls=[("search", arguments), ("search", {"q": "404"})])]
    text, completed = ask(spec, tools=[SEARCH])
    assert (text, calls(completed)) == ("Looking.", [("search", {"q": "tls"}), ("search", {"q": "404"})])
    assert len({call.id for call in completed.calls} - {""}) == 2


@pytest.mark.parametrize(
    ("reply", "prose"),
    [
        (CALL, ""),
        (CALL.replace("arguments", "parameters"), ""),
        (f"Looking. <tool_call>\n{CALL[:-1]}\n</tool_call>", "Looking. "),
        (f"[TOOL_CALLS][{CALL}]", ""),
        (f'```json\n{{"type": "function", "function": {CALL}}}\n```', ""),
    ],
)
def test_a_call_written_as_text_is_a_call(server, reply, prose):
    server.replies = [Says(list(reply))]
    text, completed = ask("ollama:m", max_tokens=200, tools=[SEARCH])
    assert (text, calls(completed)) == (prose, [("search", {"q": "tls"})])


def test_prose_with_brackets_is_still_prose(server):
    server.replies = [Says(pieces := ["Set ", '`{"tls": true}`', " if a < b [1]."])]
    assert ask("ollama:m", tools=[SEARCH]) == ("".join(pieces), Completed(700, 3, False))


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Says(calls=[("browse", {})]), "'browse', which is not among its tools"),
        (Says(calls=[("search", "")]), r"called search wrongly \(q is missing\)"),
        (Says(calls=[("search", '{"q": "tl')]), "called search wrongly"),
        (Says(calls=[("search", '{"q": "tls"')], stop="length"), "cut off in a tool call"),
        (Says([CALL[:-4]]), "cannot be read"),
        (Says(['{"q": "tls"}']), "JSON that is not a tool call"),
    ],
)
def test_a_call_past_repair_is_an_error_and_never_the_answer(server, reply, words):
    server.replies = [reply]
    with pytest.raises(Misfit, match=f"^openai:m .*{words}"):
        next(opened("openai:m").stream([Message("user", "Why?")], 32, tools=[SEARCH]))
