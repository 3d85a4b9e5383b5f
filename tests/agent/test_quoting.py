"""What is quoted where no model writes."""

import numpy as np
import pytest

from wellread.agent.nearness import Gauge
from wellread.core.settings import Settings
from wellread.encoders import open_embedder

LOGS = """# Logs

## Rotation

Old logs are rotated every night. It happens at two. Seven are kept.

Colours in the terminal follow the theme.
"""


def test_a_paragraph_is_quoted_whole_and_not_only_the_sentence_that_matches(library, folder):
    library.add(folder({"logs.md": LOGS}))
    text = library.ask("How are old logs rotated?").text
    assert text.startswith("Old logs are rotated every night. It happens at two. Seven are kept.")


def test_code_comes_with_the_line_that_introduces_it_even_without_a_colon(library, folder):
    library.add(folder({"logs.md": "# Logs\n\nTo rotate the logs by hand, run\n\n```sh\nlogctl -r\n```"}))
    assert "by hand, run\n\n```sh\nlogctl -r\n```" in library.ask("How do I rotate the logs by hand?").text


def test_no_more_than_three_sections_are_quoted(library, folder):
    ways = ["nightly", "weekly", "manually", "remotely", "quietly"]
    library.add(folder({"logs.md": "".join(f"## Way {way}\n\nRotate the logs {way}.\n\n" for way in ways)}))
    assert len(library.ask("How do I rotate the logs?").claims) == 3


@pytest.mark.models
def test_a_word_is_met_by_its_synonym():
    gauge = Gauge(open_embedder(Settings()), None)
    nearness = gauge.nearness("delete a folder", ["Remove a directory.", "Delete a message.", "Bake a cake."])
    synonyms, half, neither = (nearness.among([at]) for at in range(3))
    assert synonyms.least > half.least
    assert synonyms.overall > half.overall > neither.overall


@pytest.mark.models
@pytest.mark.parametrize("question", ["What is it?", "???"])
def test_a_question_without_a_word_of_meaning_has_a_nearness_all_the_same(question):
    nearness = Gauge(open_embedder(Settings()), None).nearness(question, ["Some text."])
    assert np.isfinite([nearness.overall, nearness.least]).all()
