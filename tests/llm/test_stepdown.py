import sys
import time

import pytest

from tests.llm.tiny_llama import tiny_llama
from wellread.core.errors import ModelError
from wellread.core.progress import Notice
from wellread.core.settings import Settings
from wellread.llm import describe_chat_model, forget_step_down, open_chat_model

QWEN, SMOL = "Qwen/Qwen3-1.7B-GGUF", "HuggingFaceTB/SmolLM2-1.7B-Instruct"
HOUR = 3600


@pytest.fixture
def settings(tmp_path):
    return Settings(cache=tmp_path / "cache")


@pytest.fixture
def qwen(tiny_gguf):
    return {"Qwen3-1.7B-Q8_0.gguf": tiny_gguf}


def choose(settings):
    """The hub id of the model that is opened, or `None`, and what the user is told."""
    reports = []
    if model := open_chat_model(settings.model, settings, reports.append):
        model.close()
    notices = [report.text for report in reports if isinstance(report, Notice)]
    return model and model.name.removeprefix("local:"), notices


def wait(monkeypatch, seconds):
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + seconds)


def test_the_best_model_is_used_without_comment(hub, settings, qwen):
    hub.models = {QWEN: qwen}
    assert choose(settings) == (QWEN, [])


def test_a_step_down_is_announced_once_and_then_needs_no_network(hub, settings, monkeypatch):
    hub.models = {QWEN: 403, SMOL: tiny_llama()}
    chosen, (notice,) = choose(settings)
    assert chosen == SMOL
    assert notice.startswith(f"Using {SMOL} instead of {QWEN}")
    assert "HTTP 403" in notice
    hub.requests.clear()
    wait(monkeypatch, 1000 * HOUR)
    assert choose(settings) == (SMOL, [])
    state = describe_chat_model(settings.model, settings)
    assert (state.name, state.path.suffix) == (f"local:{SMOL}", ".gguf")
    assert "HTTP 403" in state.notes[0]
    assert hub.requests == []


def test_with_no_model_the_answer_is_in_quotes_and_each_run_says_so(hub, settings):
    hub.models = {QWEN: 403, SMOL: 403}
    chosen, notices = choose(settings)
    assert (chosen, len(notices)) == (None, 2)
    assert notices[1].startswith("Answering in quotes")
    hub.requests.clear()
    chosen, (notice,) = choose(settings)
    assert chosen is None
    assert "--retry-models" in notice
    assert describe_chat_model(settings.model, settings).name == "none"
    assert hub.requests == []


@pytest.mark.parametrize(("status", "hours", "chosen"), [(503, 0.1, QWEN), (403, 0.1, None), (403, 25, QWEN)])
def test_an_outage_is_soon_forgotten_and_a_refusal_later(
    hub, settings, qwen, monkeypatch, status, hours, chosen
):
    hub.models = {QWEN: status, SMOL: status}
    assert choose(settings)[0] is None
    hub.models = {QWEN: qwen}
    wait(monkeypatch, hours * HOUR)
    assert choose(settings)[0] == chosen


def test_forgetting_tries_the_best_model_again(hub, settings, qwen):
    hub.models = {QWEN: 403, SMOL: tiny_llama()}
    choose(settings)
    hub.models[QWEN] = qwen
    assert [forget_step_down(settings), forget_step_down(settings)] == [True, False]
    assert choose(settings) == (QWEN, [])


def test_the_best_model_returns_once_the_user_has_fetched_it_by_name(hub, settings, qwen):
    hub.models = {QWEN: 403, SMOL: tiny_llama()}
    choose(settings)
    hub.models[QWEN] = qwen
    choose(Settings(model=f"local:{QWEN}", cache=settings.cache))
    assert choose(settings) == (QWEN, [])
    assert describe_chat_model(settings.model, settings).notes == ()


def test_a_model_that_downloads_but_does_not_load_is_stepped_down_from(hub, settings):
    hub.models = {QWEN: {"Qwen3-1.7B-Q8_0.gguf": b"<html>Sign in</html>"}, SMOL: tiny_llama()}
    chosen, (notice,) = choose(settings)
    assert chosen == SMOL
    assert "not a GGUF file" in notice


@pytest.mark.parametrize(
    "damage", ["", "[]", '{"x": 1}', f'{{"{QWEN}": {{"reason": "", "retry_at": "soon"}}}}']
)
def test_a_damaged_record_is_ignored(hub, settings, qwen, damage):
    hub.models = {QWEN: qwen}
    settings.cache.mkdir()
    (settings.cache / "step-down.json").write_text(damage)
    assert choose(settings) == (QWEN, [])


def test_a_cache_that_cannot_be_written_still_gives_quotes(hub, settings, qwen):
    hub.models = {QWEN: qwen, SMOL: tiny_llama()}
    settings.cache.write_text("a file, where a folder should be")
    chosen, notices = choose(settings)
    assert chosen is None
    assert "WELLREAD_CACHE" in notices[-1]


def test_a_model_that_the_user_named_is_never_swapped(hub, settings):
    hub.models = {QWEN: 403, SMOL: tiny_llama()}
    with pytest.raises(ModelError, match="refuses to serve"):
        open_chat_model(f"local:{QWEN}", Settings(cache=settings.cache))
    assert not any(SMOL in path for _, path in hub.requests)
    assert not forget_step_down(settings)


def test_a_runtime_that_cannot_be_imported_gives_quotes_before_any_download(hub, settings, qwen, monkeypatch):
    hub.models = {QWEN: qwen}
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    assert "Cannot load llama.cpp" in describe_chat_model(settings.model, settings).notes[0]
    chosen, notices = choose(settings)
    assert chosen is None
    assert "Cannot load llama.cpp" in notices[-1]
    assert hub.requests == []


def test_none_asks_for_nothing(hub, settings):
    assert choose(Settings(model="none", cache=settings.cache)) == (None, [])
    assert hub.requests == []
