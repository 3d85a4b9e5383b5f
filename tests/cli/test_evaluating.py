"""`eval` as a user runs it, with the real embedder and reranker."""

import pytest

from tests.cli.running import as_json, wellread
from wellread import Library

QUESTIONS = """{"text": "How do I get rid of scale?", "relevant": ["kettle.md#descaling"]}
{"text": "Is [bold]toast[/nothing] crunchy?", "relevant": ["toaster.md"]}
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
    assert "Is [bold]toast[/nothing] crunchy?" in lines


@pytest.mark.models
def test_a_score_at_its_floor_passes(questions):
    report = as_json("eval", questions, "-k", 1, "--floor", "success@1=0.5")
    [result] = report["configurations"]
    assert result["metrics"]["success@1"] == {"value": 0.5, "low": 0, "high": 1}
    assert (report["questions"], report["below_floor"]) == (2, [])


@pytest.mark.parametrize(
    "arguments", [[], ["--generate", 3], ["q.jsonl", "--generate", 3, "-o", "new.jsonl"]]
)
def test_measuring_and_drafting_are_not_mixed_up(arguments):
    assert "--generate N -o FILE" in as_json("eval", *arguments, status=2)["error"]


@pytest.mark.models
def test_strategies_answer_side_by_side(questions, tmp_path):
    compared = ["--config", "strategy=plain", "--config", "defaults"]
    done = wellread(
        "eval", questions, "--answers", *compared, "--model", "none", "-o", tmp_path / "out.jsonl"
    )
    assert done.returncode == 0, done.stderr
    assert "2 unanswerable among them" in done.stdout and "'toaster.md'" in done.stderr
    rows = {words[0]: words[1:] for line in reversed(done.stdout.splitlines()) if (words := line.split())}
    assert rows["declined_unanswerable"][-1] == "2/2" and rows["time_ratio"][0] == "1.00"
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 6


@pytest.mark.parametrize(
    ("line", "arguments", "problem"),
    [
        ('{"text": "Why?", "relevant": ["a"]}', ["--brief"], "add --answers"),
        ('{"text": "Why?", "relevant": ["a"]}', ["--config", "strategy=plain"], "add --answers"),
        ('{"text": "Why?", "facts": ["a"]}', ["--answers", "--floor", "recall@5=1"], "choose from f1"),
        ('{"question": "Why?", "rewrite": "Why tea?"}', ["--ablation"], "measuring rewriting"),
        ('{"text": "Tea.", "evidence": "Tea.", "label": "supported"}', ["--answers"], "measuring checking"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(folder, line, arguments, problem):
    assert problem in as_json("eval", folder({"q.jsonl": line}) / "q.jsonl", *arguments, status=2)["error"]
