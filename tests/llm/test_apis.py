"""What is sent to each API, and how it changes when the server objects."""

import json

import pytest

from tests.llm.mock_chat import KEY, QUERY, SEARCH, Refuses, Says, ask, every_api, opened
from wellread.core.errors import ModelError, PromptTooLong, UsageError
from wellread.llm import Completed, Message, ToolCall

TLS, SSH = ToolCall("search", {"q": "tls"}), ToolCall("search", {"q": "ssh"})
HISTORY = [
    Message("system", "Be brief."),
    Message("user", "Which ports?"),
    Message("assistant", "", (TLS, SSH)),
    Message("tool", "443", (TLS,)),
    Message("tool", "22", (SSH,)),
]


def refusing(complaints, reply):
    def answer(body):
        return next((Refuses(400, said) for name, said in complaints.items() if name in body), reply)

    return [answer]


def test_ollama_is_told_the_window_and_never_to_cut(server):
    server.replies = [Says(['{"q": "tls"}'])]
    ask(opened("ollama:m:8b", context_tokens=1000), schema=QUERY)
    assert server.sent["options"] == {"num_ctx": 1000, "num_predict": 32, "temperature": 0}
    assert [server.sent[name] for name in ("model", "truncate", "shift", "format")] == [
        "m:8b",
        False,
        False,
        QUERY,
    ]
    assert KEY not in str(server.requests[0].headers)


def test_ollama_says_beforehand_that_a_model_thinks(server):
    server.capabilities, server.replies = ["completion", "thinking"], [Says(["Yes"], thoughts=500)]
    assert (ask("ollama:m")[0], len(server.requests)) == ("Yes", 1)
    assert server.sent["options"]["num_ctx"] > 4096 + 500


def test_an_embedder_is_no_chat_model(server):
    server.capabilities = ["embedding"]
    with pytest.raises(ModelError, match="not a chat model"):
        ask("ollama:m")


def test_ollama_gets_tool_results_by_name(server):
    ask("ollama:m", HISTORY, tools=[SEARCH])
    _, _, calls, first, _ = server.sent["messages"]
    assert calls["tool_calls"][0]["function"] == {"name": "search", "arguments": {"q": "tls"}}
    assert (first["role"], first["tool_name"], first["content"]) == ("tool", "search", "443")


def test_openai_gets_tool_results_by_id(server):
    ask("openai:m", HISTORY, tools=[SEARCH])
    _, _, calls, *results = server.sent["messages"]
    asked = {call["id"]: json.loads(call["function"]["arguments"])["q"] for call in calls["tool_calls"]}
    assert {asked[each["tool_call_id"]]: each["content"] for each in results} == {"tls": "443", "ssh": "22"}
    assert server.sent["tools"][0]["function"]["parameters"] == QUERY


def test_anthropic_gets_tool_results_in_one_user_turn(server):
    ask("anthropic:m", HISTORY, tools=[SEARCH])
    _, calls, results = server.sent["messages"]
    asked = {block["id"]: block["input"]["q"] for block in calls["content"]}
    answered = {asked[block["tool_use_id"]]: block["content"] for block in results["content"]}
    assert (results["role"], answered) == ("user", {"tls": "443", "ssh": "22"})
    assert (server.sent["system"], server.sent["tools"][0]["input_schema"]) == ("Be brief.", QUERY)
    assert server.requests[0].headers["anthropic-version"] == "2023-06-01"


@every_api
def test_results_are_text_once_no_tool_is_offered(server, spec):
    ask(spec, HISTORY)
    assert "Result of search:\\n443" in json.dumps(server.sent)
    assert {message["role"] for message in server.sent["messages"]} <= {"system", "user", "assistant"}


@every_api
def test_a_model_without_tools_is_told_of_them_in_the_prompt(server, spec):
    call = Says(['<tool_call>{"name": "search", "arguments": {"q": "tls"}}</tool_call>'])
    server.replies = refusing({"tools": "m does not support tools"}, call)
    assert ask(spec, tools=[SEARCH])[1].calls[0].arguments == {"q": "tls"}
    assert SEARCH.description in str(server.sent)


def test_openais_reasoning_models_are_asked_as_they_demand(server):
    complaints = {
        "max_tokens": "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        "temperature": "Unsupported value: 'temperature' does not support 0 with this model.",
        "reasoning_effort": "Function tools with reasoning_effort are not supported",
    }
    server.replies, model = refusing(complaints, Says(["Yes"], thoughts=500)), opened("openai:m")
    assert (ask(model)[0], ask(model)[0], len(server.requests)) == ("Yes", "Yes", 5)


def test_reasoning_that_shows_only_as_spent_tokens_gets_an_allowance(server):
    server.replies = [lambda body: Says(["Yes"]) if body["max_tokens"] > 500 else Says(stop="length")]
    assert ask("openai:m")[0] == "Yes"


def test_a_claude_that_always_thinks_is_asked_as_it_demands(server):
    complaints = {
        "temperature": "`temperature` is deprecated for this model.",
        "thinking": '"thinking.type.disabled" is not supported for this model.',
    }
    server.replies = refusing(complaints, Says(["Yes"], thoughts=500))
    assert ask("anthropic:m")[0] == "Yes"


@pytest.mark.parametrize(
    ("spec", "name"), [("openai:m", "response_format"), ("anthropic:m", "output_config")]
)
def test_a_refused_schema_is_still_in_the_prompt_and_the_next_is_tried(server, spec, name):
    server.replies, model = [Refuses(400, f"Invalid schema for {name}"), Says(['{"q": "tls"}'])], opened(spec)
    assert ask(model, schema=QUERY)[0] == '{"q": "tls"}'
    assert name not in server.sent
    assert '"required": ["q"]' in str(server.sent)
    ask(model, schema=QUERY | {"title": "Another"})
    assert name in server.sent


def test_a_schema_is_put_as_each_api_accepts_it(server):
    schema = {"type": "object", "properties": {"maximum": {"type": "integer", "maximum": 5}}}
    server.replies = [Says(["{}"])]
    ask("anthropic:m", schema=schema)
    accepted = {
        "type": "object",
        "properties": {"maximum": {"type": "integer"}},
        "additionalProperties": False,
    }
    assert server.sent["output_config"] == {"format": {"type": "json_schema", "schema": accepted}}
    ask("openai:m", schema=schema)
    assert not server.sent["response_format"]["json_schema"]["strict"]
    server.replies = [Says(['{"q": "tls"}'])]
    ask("openai:m", schema=QUERY)
    assert server.sent["response_format"]["json_schema"]["strict"]


def test_a_prompt_that_a_compatible_server_cut_is_found_by_its_count(server):
    with pytest.raises(PromptTooLong, match="cut 3,000 words to 700 tokens"):
        ask("openai:m", "word " * 3000)


def test_a_server_that_neither_streams_nor_counts_still_answers(server):
    server.replies = [b'{"choices": [{"message": {"content": "Because."}, "finish_reason": "stop"}]}']
    assert ask("openai:m") == ("Because.", Completed(1, 2, False))


def test_anthropic_needs_a_key_or_an_address_which_may_end_in_v1(server, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://{server.host}/v1/")
    assert ask("anthropic:m")[0] == "Because."
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    with pytest.raises(UsageError, match="ANTHROPIC_API_KEY is not set"):
        opened("anthropic:m")
