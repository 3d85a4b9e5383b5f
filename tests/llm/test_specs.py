import pytest

from wellread.core.errors import UsageError
from wellread.llm import check_model_spec
from wellread.llm.specs import LocalSpec, parse_local


@pytest.mark.parametrize(
    ("spec", "parsed"),
    [
        ("local:acme/chat-1.5B", LocalSpec("acme/chat-1.5B")),
        ("local:acme/chat:Q4_K_M", LocalSpec("acme/chat", "Q4_K_M")),
        ("local:acme/chat:chat-q8.gguf", LocalSpec("acme/chat", "chat-q8.gguf")),
        ("local:acme/chat/small/chat-q8.gguf", LocalSpec("acme/chat", "small/chat-q8.gguf")),
    ],
)
def test_a_hub_id_may_name_one_of_its_files(spec, parsed):
    assert parse_local(spec) == parsed == parse_local(str(parsed))


def test_an_existing_path_comes_before_a_hub_id(tmp_path, monkeypatch):
    (tmp_path / "acme" / "chat").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    assert parse_local("local:acme/chat") == LocalSpec(str(tmp_path.resolve() / "acme" / "chat"))


@pytest.mark.parametrize("spec", ["", "local:", "gpt", "gemini:x", "Auto"])
def test_an_unknown_spec_lists_the_known_ones(spec):
    with pytest.raises(UsageError, match="use auto, none, local:<hub id or path>, ollama:<name>"):
        check_model_spec(spec)


@pytest.mark.parametrize("spec", ["ollama", "ollama:", "openai: ", "anthropic:a\nb"])
def test_a_served_spec_must_name_a_model(spec):
    with pytest.raises(UsageError, match="names no model"):
        check_model_spec(spec)


def test_a_bare_hub_id_suggests_the_prefix():
    with pytest.raises(UsageError, match="did you mean local:acme/chat"):
        check_model_spec("acme/chat")


@pytest.mark.parametrize(
    "path", ["/no/such", "./gone", "~/gone", "gone.gguf", "models/gone.gguf", "gone", "a\0b"]
)
def test_a_missing_path_is_wrong_usage(path):
    with pytest.raises(UsageError, match="There is no model at"):
        check_model_spec(f"local:{path}")
