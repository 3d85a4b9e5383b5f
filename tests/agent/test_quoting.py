"""What is quoted where no model writes."""

import numpy as np
import pytest

from tests.fakes import ScriptedModel
from wellread.agent.excerpts import excerpts, joined
from wellread.agent.nearness import Gauge
from wellread.core.settings import Settings
from wellread.core.users import OWNER
from wellread.encoders import open_embedder
from wellread.store.filters import Filters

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


def test_a_line_is_not_made_to_introduce_the_wrong_thing(open_library, folder):
    said = "Call `drain` to empty a tank."
    lead = "To empty a tank that is sealed, open its vent and pass `force` to `drain`:"
    text = f"# Tanks\n\n{said}\n\n{lead}\n\n```\ndrain(force=True)\n```\n\nAn empty tank must be aired."
    library = open_library(ScriptedModel(said))
    library.add(folder({"tanks.md": text}))
    answer = library.ask("How do I empty a tank?").text
    assert answer.count("drain(force=True)") == 1
    assert f"{lead} …" in answer


def test_a_question_on_two_named_things_is_answered_from_the_page_of_each(library, folder):
    pages = {f"page{n}.md": f"# Page {n}\n\nNothing much happens on day {n}." for n in range(40)}
    pages["a.md"] = "# Amber Quay\n\nAmber Quay is a harbour in Norway."
    pages["b.md"] = "# Birch Sound\n\nBirch Sound is a harbour in Chile."
    library.add(folder(pages))
    answer = library.ask("Are the harbours Amber Quay and Birch Sound in Norway?")
    assert answer.status == "answered"
    assert "in Norway" in answer.text
    assert "in Chile" in answer.text


def test_no_more_than_three_sections_are_quoted(library, folder):
    ways = ["nightly", "weekly", "manually", "remotely", "quietly"]
    library.add(folder({"logs.md": "".join(f"## Way {way}\n\nRotate the logs {way}.\n\n" for way in ways)}))
    assert len(library.ask("How do I rotate the logs?").claims) == 3


def test_sentences_far_into_a_long_admonition_are_not_taken_for_code(library, folder):
    notes = "".join(
        f"    The valve of tank{n} must be [closed](a.md) before it is drained.\n\n" for n in range(90)
    )
    library.add(folder({"tanks.md": f'# Tanks\n\n!!! note "Valves"\n{notes}'}))
    text = library.ask("How is tank70 drained?").text
    assert "The valve of tank70 must be closed" in text
    assert "```" not in text


def test_the_example_after_a_models_sentence_is_shown_once_and_is_not_the_tail_of_one(open_library, folder):
    said = "Call `drain` to empty a tank."
    long = "".join(f"step{n} = prepare(tank, {n})\n" for n in range(70))
    examples = f"```\ndrain(force=True)\n```\n\n```\n{long}drain()\n```"
    text = f"# Tanks\n\n{said} With `force` it looks so:\n\n{examples}"
    library = open_library(ScriptedModel(said))
    library.add(folder({"tanks.md": text}))
    answer = library.ask("How do I empty a tank?").text
    assert answer.startswith(f"{said} [1]\n\n```\ndrain(force=True)\n```")
    assert answer.count("drain(force=True)") == 1
    assert "looks so:" not in answer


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


def test_an_admonition_is_quoted_under_its_title_and_without_its_marks(library, folder):
    page = '# Logs\n\n!!! warning "Rotation"\n    Old logs are rotated every night.\n\n??? example\n'
    library.add(folder({"logs.md": page}))
    assert library.ask("How are old logs rotated?").text == "Rotation: Old logs are rotated every night. [1]"


def test_code_that_was_cut_between_passages_is_shown_as_one_block(library, folder):
    code = "def rotate_logs():\n" + "\n".join(f"    rotate(log_{n}, keep={n})" for n in range(90))
    library.add(folder({"logs.md": f"# Logs\n\n```python\n{code}\n```"}))
    found = library._searcher(OWNER, Filters()).search("rotate logs", 20, "keyword")
    parts = [part for each in sorted(found, key=lambda each: each.pin.start) for part in excerpts(each)]
    assert [part.breaks_off for part in parts] == [True] * (len(parts) - 1) + [False]
    assert parts[1:]
    assert joined(parts) == f"```python\n{code}\n```"
    assert joined(parts[::2]).count("```") == 2 * len(parts[::2])


@pytest.mark.parametrize("reply", ["Logs are rotated 64 times.", "```sh\nlogctl rotate --part 0\n```"])
def test_a_small_model_has_one_try_at_a_method_and_copies_no_example(open_library, folder, reply):
    code = "\n".join(f"logctl rotate --part {n}" for n in range(8))
    library = open_library(ScriptedModel(reply, "Never asked."))
    library.add(folder({"logs.md": f"# Logs\n\nTo rotate the logs by hand, run:\n\n```sh\n{code}\n```"}))
    answer = library.ask("How do I rotate the logs by hand?")
    assert code in answer.text
    assert answer.usage.model_calls == 1
