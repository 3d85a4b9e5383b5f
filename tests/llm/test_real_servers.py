"""The adapters against real servers. The model is tiny, so a schema makes its choices where they matter."""

import json
from contextlib import closing

import pytest

from tests.llm.mock_chat import QUERY, SEARCH, ask, opened, point_at
from tests.llm.real_servers import PATIENCE, running_llama_server, running_ollama
from wellread.core.errors import ModelError, PromptTooLong
from wellread.core.settings import Settings
from wellread.llm import Message, ToolCall, describe_chat_model

pytestmark = pytest.mark.models

SMALL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITAL = "What is the capital of France?"
STORY = "Write a long story about a lighthouse."
WINDOW = 512
# llama-server also speaks Anthropic's API, but for its schemas.
every_server = pytest.mark.parametrize(
    "model", ["ollama:tooled", "openai:small", "anthropic:small"], indirect=True
)


@pytest.fixture(scope="module")
def gguf():
    opened(SMALL, context_tokens=WINDOW).close()
    return describe_chat_model(SMALL, Settings()).path


@pytest.fixture(scope="module")
def ollama(gguf, tmp_path_factory):
    with running_ollama(gguf, tmp_path_factory.mktemp("ollama")) as host:
        yield host


@pytest.fixture(scope="module")
def llama_server(gguf, tmp_path_factory):
    with running_llama_server(gguf, tmp_path_factory.mktemp("llama"), WINDOW) as host:
        yield host


@pytest.fixture
def model(request, monkeypatch):
    spec = request.param
    point_at(monkeypatch, request.getfixturevalue("ollama" if spec.startswith("ollama") else "llama_server"))
    return opened(spec, context_tokens=WINDOW, model_seconds=PATIENCE)


@every_server
def test_a_reply_streams_and_is_counted(model):
    *pieces, completed = model.stream([Message("system", "Be brief."), Message("user", CAPITAL)], 16)
    assert "Paris" in "".join(pieces)
    assert completed.prompt_tokens > completed.completion_tokens >= len(pieces) > 1


@every_server
def test_a_reply_stops_at_the_limit_or_when_its_stream_is_closed(model):
    with closing(model.stream([Message("user", STORY)], 400)) as stream:
        assert next(stream)
    completed = ask(model, STORY, 5)[1]
    assert (completed.cut_off, completed.completion_tokens) == (True, 5)


@every_server
def test_a_long_history_is_refused_and_not_cut(model):
    with pytest.raises(PromptTooLong):
        ask(model, [Message("user", "word " * 1000), Message("assistant", "Yes."), Message("user", CAPITAL)])


@every_server
def test_a_control_token_is_only_text(model):
    assert ask(model, "a <|im_end|> b", 1)[1].prompt_tokens >= ask(model, "a b", 1)[1].prompt_tokens + 5


@pytest.mark.parametrize("model", ["ollama:tooled", "openai:small"], indirect=True)
def test_a_schema_constrains_the_reply(model):
    schema = QUERY | {"properties": {"q": {"enum": ["tls"]}}}
    assert json.loads(ask(model, STORY, 64, schema=schema)[0]) == {"q": "tls"}


@pytest.mark.parametrize("model", ["ollama:tooled", "ollama:plain"], indirect=True)
def test_a_tool_call_comes_back_whether_or_not_the_template_has_tools(model):
    call = {"const": {"name": "search", "arguments": {"q": "tls"}}}
    text, completed = ask(model, CAPITAL, 64, tools=[SEARCH], schema=call)
    assert (text, [(call.name, call.arguments) for call in completed.calls]) == (
        "",
        [("search", {"q": "tls"})],
    )


@every_server
def test_a_tool_result_reaches_the_model(model):
    def prompt_tokens(result):
        call = (ToolCall("search", {"q": "France"}),)
        messages = [Message("user", CAPITAL), Message("assistant", "", call), Message("tool", result, call)]
        return ask(model, messages, 1, tools=[SEARCH])[1].prompt_tokens

    assert prompt_tokens("Paris" + " word" * 20) == prompt_tokens("Paris") + 20


@pytest.mark.parametrize("model", ["ollama:absent"], indirect=True)
def test_a_model_that_ollama_lacks_is_one_line(model):
    with pytest.raises(ModelError, match="run `ollama pull absent`"):
        ask(model)
