import numpy as np
import pytest

from tests.encoders.mock_server import serving_embeddings
from tests.fakes import WordEmbedder
from wellread import Library, net
from wellread.core.errors import ModelError, UsageError
from wellread.core.settings import Settings
from wellread.doctor import check_installation
from wellread.encoders import open_embedder
from wellread.encoders.served import BATCH_TEXTS, BATCH_TOKENS

KEY = "sk-made-up-0123456789"
either = pytest.mark.parametrize("spec", ["ollama:words", "openai:words"])


@pytest.fixture(autouse=True)
def server(monkeypatch):
    monkeypatch.setattr(net.pacing, "FIRST_BACKOFF_SECONDS", 0.0001)
    with serving_embeddings() as mock:
        monkeypatch.setenv("OLLAMA_HOST", mock.host)
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://{mock.host}/v1/")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield mock


def opened(spec, observer=lambda notice: None):
    return open_embedder(Settings(embedder=spec), observer)


def failure(spec):
    with pytest.raises(ModelError) as caught:
        opened(spec).embed_query("pump")
    return str(caught.value)


@either
def test_a_library_adds_searches_and_answers_through_a_server(spec, folder, tmp_path):
    with Library(tmp_path / "home", embedder=spec, reranker="none", model="none") as library:
        library.add(
            folder({"pump.md": "The pump stops when the tank is full.", "bread.md": "Bread needs flour."})
        )
        assert library.search("flour", mode="vector")[0].text == "Bread needs flour."
        assert library.ask("When does the pump stop?").text == "The pump stops when the tank is full. [1]"


@either
def test_vectors_are_of_unit_length_and_in_the_order_of_the_texts(spec):
    texts = [f"valve {number}" for number in range(BATCH_TEXTS + 5)]
    expected = WordEmbedder(dimensions=64).embed_passages(texts)
    np.testing.assert_allclose(opened(spec).embed_passages(texts), expected, atol=1e-6)


def test_batches_are_capped_by_count_and_by_tokens(server):
    opened("openai:words").embed_passages(["pump"] * (BATCH_TEXTS + 1))
    opened("openai:words").embed_passages(["pump " * (BATCH_TOKENS // 10)] * 11)
    assert [len(posted.body["input"]) for posted in server.requests] == [BATCH_TEXTS, 1, 10, 1]


def test_a_server_that_takes_smaller_batches_gets_them(server):
    server.most_inputs = 3
    texts, notices = [f"valve {number}" for number in range(10)], []
    assert len(opened("openai:words", notices.append).embed_passages(texts)) == 10
    assert (server.embedded, notices) == (texts, [])


@either
def test_a_text_that_is_too_long_is_embedded_in_parts_with_one_notice(spec, server):
    server.window, notices = 20, []
    embedder = opened(spec, notices.append)
    long = "pump " * 70 + "zebra"
    _, vector, _ = embedder.embed_passages(["bread", long, "flour"])
    assert "".join(server.embedded) == f"bread{long}flour"
    assert vector @ embedder.embed_query("zebra") > 0.1
    assert np.linalg.norm(vector) == pytest.approx(1)
    assert len(notices) == 1


def test_an_overflow_reported_as_a_server_error_is_not_sent_again(server):
    server.replies = [(500, {"error": {"message": "input is too large to process. increase the batch size"}})]
    opened("openai:words").embed_query("pump valve pump valve tank")
    assert len(server.embedded) == 2


def test_a_server_that_finds_everything_too_long_is_an_error(server):
    server.window = 0
    assert "exceeds the context length" in failure("ollama:words")


@either
def test_odd_texts_get_vectors(spec):
    assert opened(spec).embed_passages(["", " ", "\udcff", "\x00", "数据库"]).shape == (5, 64)


@pytest.mark.parametrize(
    ("spec", "sent"),
    [
        ("ollama:nomic-embed-text:v1.5", ["search_query: a", "search_document: b"]),
        ("openai:intfloat/multilingual-e5-large", ["query: a", "passage: b"]),
        ("openai:text-embedding-3-small", ["a", "b"]),
    ],
)
def test_a_model_gets_the_prefixes_that_its_name_calls_for(server, spec, sent):
    embedder = opened(spec)
    embedder.embed_query("a")
    embedder.embed_passages(["b"])
    assert server.embedded == sent
    assert server.requests[0].body["model"] == spec.partition(":")[2]


@pytest.mark.parametrize(
    ("trained", "parameters", "limit"),
    [(512, "", 512), (512, 'stop    "x"\nnum_ctx      256', 256), (8192, "num_ctx 8192", 2048)],
)
def test_the_window_is_a_little_under_what_ollama_will_read(server, trained, parameters, limit):
    server.window, server.shown["parameters"] = trained, parameters
    assert 0.8 * limit < opened("ollama:words").window < limit


def test_a_chat_model_is_not_taken_for_an_embedder(server):
    server.shown["capabilities"] = ["completion"]
    with pytest.raises(ModelError, match="not an embedding model"):
        _ = opened("ollama:talker").window


def test_text_without_spaces_is_not_counted_as_one_token():
    assert min(opened("openai:words").count_tokens(["x" * 6000, "数" * 1000, "=" * 1000, "7" * 2000])) >= 1000


@pytest.mark.parametrize("status", [408, 409, 429, 500, 503])
def test_a_passing_failure_is_retried(server, status):
    server.replies = [(status, {"error": "busy"})] * 5
    assert opened("openai:words").embed_query("pump").shape == (64,)


@pytest.mark.parametrize(
    ("spec", "reply", "words"),
    [
        ("ollama:words", (404, {"error": 'model "words" not found'}), "run `ollama pull words`"),
        ("openai:words", (404, b"<html>Not here</html>"), "ends in /v1"),
        (
            "openai:words",
            (429, {"error": {"message": "Pay.", "code": "insufficient_quota"}}),
            "Requests: Pay",
        ),
        ("openai:words", (429, {}, ("Retry-After", "86400")), "try again"),
        ("openai:words", (308, b"", ("Location", "/v2/embeddings")), "redirects"),
        ("openai:words", (200, b"<html>Sign in</html>"), "did not reply with a vector"),
        ("openai:words", (200, {"data": []}), "did not reply with a vector"),
        ("ollama:words", (200, {"embeddings": [[1.0], [1.0]]}), "did not reply with a vector"),
        ("ollama:words", (200, {"embeddings": [[]]}), "did not reply with a vector"),
        ("ollama:words", (200, {"embeddings": [[None, 1.0]]}), "did not reply with a vector"),
    ],
)
def test_a_lasting_failure_is_one_line_after_one_request(server, spec, reply, words):
    server.replies = [reply]
    assert words in failure(spec)
    assert len(server.requests) == 1


def test_a_server_that_hangs_up_is_named_with_its_variable(server, monkeypatch):
    monkeypatch.setattr("tests.encoders.mock_server._Handler.do_POST", lambda handler: None)
    assert failure("ollama:words").startswith(f"Cannot reach http://{server.host} (")


@either
def test_a_change_of_dimensions_is_an_error(spec, server):
    embedder = opened(spec)
    embedder.embed_query("pump")
    server.dimensions = 32
    with pytest.raises(ModelError, match=r"64 dimensions and now gives 32.*reindex"):
        embedder.embed_passages(["pump"])


@pytest.mark.parametrize(("status", "quoted"), [(400, KEY), (401, f"{KEY[:6]}***{KEY[-4:]}")])
def test_the_key_is_sent_and_never_shown(server, status, quoted):
    server.replies = [(status, {"error": {"message": f"Incorrect key: {quoted}"}})]
    assert KEY[-4:] not in failure("openai:words").replace(server.host, "")
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"


def test_ollama_is_not_sent_the_openai_key(server):
    opened("ollama:words").embed_query("pump")
    assert "Authorization" not in server.requests[0].headers


def test_a_server_on_this_machine_is_not_reached_through_a_proxy(monkeypatch):
    with serving_embeddings() as proxy:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", f"http://{proxy.host}")
        opened("ollama:words").embed_query("pump")
    assert proxy.requests == []


@either
def test_opening_a_library_and_checking_it_contact_nothing(spec, server, tmp_path):
    with Library(tmp_path / "home", embedder=spec, reranker="none", model="none") as library:
        checks = {check.name: check for check in library.doctor()}
    assert checks["embedder"].ok
    assert checks["reranker"].ok
    assert f"{spec}, at http://{server.host}" in checks["embedder"].detail
    assert server.requests == []


def test_the_doctor_reports_a_malformed_address(monkeypatch, server):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.host}/v1")
    embedder, *_ = check_installation(Settings(embedder="openai:words", model="none"))
    assert not embedder.ok
    assert "OPENAI_BASE_URL" in embedder.detail


def test_the_name_is_the_same_for_every_spelling_of_one_model():
    assert opened("ollama:words:latest").name == opened("ollama:words").name != opened("ollama:words:v2").name
    with pytest.raises(UsageError, match="names no model"):
        opened("ollama:")
