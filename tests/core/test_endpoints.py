"""Addresses are only worked out here. Nothing is contacted."""

import pytest

from wellread.core.endpoints import ollama_endpoint, openai_endpoint
from wellread.core.errors import UsageError


@pytest.mark.parametrize(
    ("value", "address"),
    [
        ("", "http://127.0.0.1:11434"),
        ("box", "http://box:11434"),
        (' "box:99" ', "http://box:99"),
        ("http://box", "http://box"),
        ("https://box/ollama/", "https://box/ollama"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("http://0.0.0.0:99", "http://127.0.0.1:99"),
        (":99", "http://127.0.0.1:99"),
        ("::1", "http://[::1]:11434"),
        ("[::]:99", "http://[::1]:99"),
    ],
)
def test_ollama_host_means_what_it_means_to_ollama(monkeypatch, value, address):
    monkeypatch.setenv("OLLAMA_HOST", value)
    assert ollama_endpoint().url("/api/embed") == f"{address}/api/embed"


@pytest.mark.parametrize(
    "value", ["box:port", "box:99999", "ftp://box", "http://[box", "http://me:12/34@box"]
)
def test_a_malformed_address_is_refused_without_being_shown(monkeypatch, value):
    monkeypatch.setenv("OLLAMA_HOST", value)
    with pytest.raises(UsageError, match=r"^OLLAMA_HOST is not") as caught:
        ollama_endpoint()
    assert "box" not in str(caught.value)


def test_only_openai_itself_needs_a_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "")
    monkeypatch.setenv("OPENAI_BASE_URL", "")
    with pytest.raises(UsageError, match="OPENAI_API_KEY is not set"):
        openai_endpoint()
    monkeypatch.setenv("OPENAI_BASE_URL", "http://box/v1")
    assert openai_endpoint().headers == {}


def test_secrets_are_sent_and_not_shown(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret-1\n")
    monkeypatch.setenv("OPENAI_BASE_URL", "https://me:secret-2@box/v1/?code=secret-3")
    endpoint = openai_endpoint()
    assert endpoint.url("/embeddings") == "https://me:secret-2@box/v1/embeddings?code=secret-3"
    assert endpoint.headers == {"Authorization": "Bearer secret-1"}
    assert "secret" not in f"{endpoint} {endpoint!r} {endpoint.without_secrets('secret-1 secret-2 secret-3')}"
