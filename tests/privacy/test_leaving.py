"""What servers on loopback record of a library full of personal data."""

import json
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.encoders.mock_server import serving_embeddings
from tests.llm.mock_chat import SEARCH, Says, ask, every_api, opened, serving_chat
from tests.privacy.planted import EMAIL, FILES, PHONE, SSN, leaked, use
from tests.web.engine import search_engine
from wellread import Finished, ModelError, Wrote, read_only
from wellread.core.endpoints import Endpoint
from wellread.core.settings import Settings
from wellread.encoders import open_embedder
from wellread.llm import Message
from wellread.privacy import Privacy
from wellread.privacy.calls import call_redacted
from wellread.privacy.walking import strings_in

NOTES_SERVER = str(Path(__file__).parents[1] / "agent/tools/mcp_server.py")
QUESTION = "What is the email of the harbour master, Ngozi Okonkwo?"


@pytest.fixture
def chat(monkeypatch):
    with serving_chat(monkeypatch) as mock:
        yield mock


@pytest.fixture
def far_away(monkeypatch):
    """The servers of a test pass for remote ones."""
    monkeypatch.setattr(Endpoint, "is_local", False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def filled(open_library, folder):
    def fill(**options):
        library = open_library(**options)
        library.add(folder(FILES))
        return library

    return fill


def copying(pattern, reply="{}"):
    """Replies with what the pattern finds in the prompt, two characters at a time."""

    def says(body):
        text = reply.format(re.findall(pattern, "\n".join(strings_in(body["messages"])))[-1])
        return Says([text[at : at + 2] for at in range(0, len(text), 2)])

    return says


def guarded(spec, tagger, **settings):
    return Privacy(Settings(**settings), tagger, lambda: b"key").guarded_model(opened(spec))


@every_api
def test_a_remote_model_gets_placeholders_and_its_streamed_answer_has_the_values(
    filled, chat, far_away, spec
):
    chat.replies = [copying(r"The harbour master's email is \w+\.")]
    *events, last = filled(chat=opened(spec), model=spec).stream(QUESTION)
    assert chat.requests and not leaked([each.body for each in chat.requests])
    assert isinstance(last, Finished) and last.answer.model == spec
    assert f"email is {EMAIL}." in last.answer.text and last.answer.claims[0].verdict == "supported"
    assert "".join(each.text for each in events if isinstance(each, Wrote)) == last.answer.text


def test_follow_ups_memories_pieces_and_context_lines_send_none(filled, chat, far_away):
    library = filled(chat=opened("openai:m"), model="openai:m", context_lines=True)
    library.remember(f"I prefer answers that give the phone of Jane Doe, {PHONE}.")
    first = library.ask("Who runs the crane?")
    library.ask("And who services it, if not Jane Doe?", session=first.session, strategy="react")
    library.ask("Where do the wages of Ngozi Okonkwo go?", strategy="plain")
    library.write("The crane and the harbour master", kind="summary")
    assert len(chat.requests) > 6 and not leaked([each.body for each in chat.requests])


def test_sql_that_is_written_with_placeholders_runs_with_the_values(filled, chat, far_away):
    chat.replies = [copying(r"staff\.name = ('.*')", "SELECT berth FROM staff WHERE name = {}")]
    library = filled(chat=opened("openai:m"), model="openai:m")
    answer = library.ask("Which berth does Sean O'Brien have in the staff table?", tools="sql", brief=True)
    assert answer.text.startswith("7") and "'Sean O''Brien'" in answer.citations[0].quote
    assert not leaked([each.body for each in chat.requests])


def test_calls_and_json_come_back_with_the_values(chat, tagger):
    model, key = guarded("openai:m", tagger, redact="always"), r"hunter\2x9"
    chat.replies = [lambda body: Says(calls=[("search", {"q": body["messages"][-1]["content"]})])]
    _, completed = ask(model, f"Mail {EMAIL}", tools=[SEARCH])
    assert completed.calls[0].arguments == {"q": f"Mail {EMAIL}"}
    chat.replies = [copying(r"SECRET_\w{8}", '{{"q": "{}"}}')]
    assert json.loads(ask(model, f"password: {key}", schema=SEARCH.parameters)[0]) == {"q": key}
    assert not leaked([each.body for each in chat.requests])


def test_a_placeholder_is_restored_as_models_copy_it_but_not_from_another_request(chat, tagger):
    model = guarded("openai:m", tagger, redact="always")
    ask(model, f"Mail {EMAIL}")
    [stand_in] = re.findall(r"EMAIL_\w{8}", chat.sent["messages"][-1]["content"])
    chat.replies = [Says([*stand_in.lower().replace("_", r"\_"), " or EMA"])]
    assert ask(model, [Message("system", "Be kind."), Message("user", EMAIL)])[0] == f"{EMAIL} or EMA"
    chat.replies = [Says([stand_in])]
    assert ask(model, f"Say {stand_in} to Jane Doe.")[0] == stand_in


def test_a_remote_embedder_gets_none_and_a_query_still_meets_its_passage(filled, monkeypatch, far_away):
    with serving_embeddings() as server:
        monkeypatch.setenv("OLLAMA_HOST", server.host)
        server.dimensions = 4096
        library = filled(embedder=open_embedder(Settings(embedder="ollama:e")))
        assert "Okonkwo" in library.search("Okonkwo", mode="vector")[0].text
        library.ask(QUESTION)
    assert server.embedded and not leaked(server.embedded)


def test_a_search_engine_and_a_fetched_site_get_none(filled, far_away):
    pages = [{"path": "tides", "title": "Tides", "text": "The tides turn twice a day."}]
    with search_engine(pages) as engine:
        library = filled(web_search=engine.url, web_allow=engine.host)
        assert "twice" in library.ask("Tides?", plan=use("web_search", query=f"tides Jane Doe {EMAIL}")).text
        url = f"{engine.url}/search?format=json&q=Okonkwo+{EMAIL.replace('@', '%40')}+{SSN}+Jane_Doe"
        steps = [*use("search", query="harbour master crane")["steps"], *use("fetch", url=url)["steps"]]
        library.ask("Look it up.", plan={"steps": steps})
    assert len(engine.queries) == 2 and not leaked(engine.queries)


def test_an_mcp_tool_gets_placeholders_and_a_function_the_values(filled, tmp_path):
    @read_only
    def echo(text: str) -> int:
        return len(text)

    notes = tmp_path / "notes.txt"
    server = {"command": sys.executable, "args": [NOTES_SERVER], "env": {"NOTES": str(notes)}}
    library = filled(mcp_servers={"notes": server}, functions=[echo], redact="always")
    library.approve(library.ask("Note it.", plan=use("add_note", text=f"Ring Jane Doe on {PHONE}")).id)
    assert notes.read_text() == library.redact(f"Ring Jane Doe on {PHONE}").text and not leaked(
        notes.read_text()
    )
    assert f"{EMAIL} one" in library.ask("Find it.", plan=use("notes_search", word=EMAIL)).text
    assert f"gave: {len(EMAIL)}" in library.ask("Echo.", plan=use("echo", text=EMAIL)).text


def test_an_argument_is_known_by_its_name(tagger):
    finder, sent = Privacy(Settings(), tagger, bytes).finder(), []
    arguments = {"people": [{"phone": 5550142001, "berth": 3}], "urgent": True}
    call_redacted(lambda **given: sent.append(given), arguments, (), finder, b"key")
    assert not leaked(sent) and sent[0]["people"][0]["berth"] == 3 and sent[0]["urgent"] is True


def test_nothing_is_sent_if_the_names_model_cannot_load(filled, chat, far_away, tagger, monkeypatch):
    def fail():
        raise ModelError("It is missing.")

    monkeypatch.setattr(tagger, "load", fail)
    with search_engine([]) as engine:
        library = filled(chat=opened("openai:m"), model="openai:m", web_search=engine.url)
        with pytest.raises(ModelError, match="names_model"):
            library.ask(QUESTION)
        library = filled(model="none", web_search=engine.url)
        assert "names_model" in library.ask("Tides?", plan=use("web_search", query="tides")).text
    assert not chat.requests and not engine.queries


def test_with_a_local_server_an_owner_loads_no_names_model(filled, chat, tagger):
    library = filled(chat=opened("ollama:m"), model="ollama:m")
    library.ask(QUESTION), library.search("crane"), library.graph(), library.trace()
    assert EMAIL in leaked([each.body for each in chat.requests]) and not tagger.is_loaded


@pytest.mark.parametrize(
    ("redact", "name", "is_local", "is_redacted"),
    [
        ("auto", "ollama:m", True, False),
        ("auto", "ollama:m", False, True),
        ("auto", "ollama:gpt-oss:120b-cloud", True, True),
        ("always", "ollama:m", True, True),
        ("never", "ollama:m", False, False),
    ],
)
def test_the_setting_says_which_servers_get_placeholders(tagger, redact, name, is_local, is_redacted):
    model = SimpleNamespace(name=name, endpoint=SimpleNamespace(is_local=is_local))
    assert (Privacy(Settings(redact=redact), tagger, bytes).guarded_model(model) is not model) == is_redacted
