"""`eval` as a user runs it, with the real embedder and reranker."""

import pytest

from tests.cli.running import as_json, wellread
from wellread import Library

QUESTIONS = """{"text": "How do I get rid of scale?", "relevant": ["kettle.md#descaling"]}
{"text": "Is [bold]dough[/nothing] salty?", "relevant": ["toaster.md"]}
{"text": "Who won the cup?", "relevant": []}
"""


@pytest.fixture
def questions(folder):
    kettle = "# Kettle\n\n## Descaling\n\nVinegar removes limescale.\n"
    with Library() as library:
        library.add(folder({"kettle.md": kettle, "bread.txt": "Bread needs flour, water and salt."}))
    return folder({"q.jsonl": QUESTIONS}, "questions") / "q.jsonl"


@pytest.mark.models
def test_a_score_below_its_floor_is_shown_and_fails_the_command(questions):
    done = wellread("eval", questions, "--ablation", "--floor", "recall@5=0.6", "--misses", 1)
    assert done.returncode == 1
    assert "recall@5 is 0.5000 with hops, below 0.6." in done.stderr
    assert "'toaster.md'" in done.stderr
    lines = done.stdout.splitlines()
    assert "1 unanswerable" in lines[0]
    assert lines[2].split() == ["keyword", "vector", "fused", "reranked", "hops"]
    assert "Is [bold]dough[/nothing] salty?" in lines


@pytest.mark.models
def test_a_score_at_its_floor_passes(questions):
    report = as_json("eval", questions, "-k", 1, "--floor", "success@1=0.5")
    [result] = report["configurations"]
    assert result["metrics"]["success@1"] == {"value": 0.5, "low": 0, "high": 1}
    assert (report["questions"], report["below_floor"]) == (2, [])


@pytest.mark.parametrize("arguments", [[], ["--generate", 3], ["q.jsonl", "-o", "report.json"]])
def test_measuring_and_drafting_are_not_mixed_up(arguments):
    assert "--generate N -o FILE" in as_json("eval", *arguments, status=2)["error"]
