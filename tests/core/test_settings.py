import dataclasses

import pytest

from wellread.core.errors import UsageError
from wellread.core.settings import load_settings


def test_arguments_beat_the_environment_which_beats_the_file(folder, monkeypatch):
    home = folder({"wellread.toml": "passage_tokens = 100\nanswer_tokens = 50\nthreads = 7"})
    monkeypatch.setenv("WELLREAD_PASSAGE_TOKENS", "120")
    monkeypatch.setenv("WELLREAD_ANSWER_TOKENS", "60")
    settings = load_settings(home=home, passage_tokens=140, threads=None)
    assert (settings.passage_tokens, settings.answer_tokens, settings.threads) == (140, 60, 7)


def test_settings_are_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        load_settings().model = "none"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("pasage_tokens = 9", "did you mean passage_tokens"),
        ('threads = "many"', "threads is 'many'"),
        ("threads = 0", "more than 0"),
        ('device = "tpu"', "'auto' or 'cpu'"),
        ("passage_tokens = 5", "32 or more"),
        ("model = none", "wellread.toml"),
    ],
)
def test_a_wrong_setting_is_named_with_its_remedy(folder, content, message):
    with pytest.raises(UsageError, match=message):
        load_settings(home=folder({"wellread.toml": content}))
