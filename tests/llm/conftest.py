import pytest

from tests.hub.mock_hub import serving_hub
from tests.llm.mock_chat import serving_chat
from tests.llm.tiny_llama import tiny_llama, write_folder
from wellread import net
from wellread.core.settings import Settings
from wellread.llm import describe_chat_model, open_chat_model


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with serving_hub(monkeypatch, tmp_path / "downloads") as hub:
        yield hub


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(net.pacing, "FIRST_BACKOFF_SECONDS", 0.001)
    with serving_chat(monkeypatch) as server:
        yield server


@pytest.fixture(scope="session")
def tiny_gguf(tmp_path_factory):
    """The bytes of a GGUF file that llama.cpp can load."""
    work = tmp_path_factory.mktemp("tiny")
    settings = Settings(model=f"local:{write_folder(work / 'llama', tiny_llama())}", cache=work / "cache")
    open_chat_model(settings.model, settings).close()
    return describe_chat_model(settings.model, settings).path.read_bytes()
