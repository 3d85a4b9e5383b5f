import json

import pytest

from tests.cli.running import as_json, wellread

pytestmark = pytest.mark.models

EVIDENCE = ["The kettle holds 2 litres. Its warranty lasts three years."]
LISTED = "\n\n## Sources\n\n- [1][2] Kettle: <file:///kettle.md>\n"


def test_a_batch_gives_a_line_for_each_and_goes_on_after_a_bad_one(tmp_path):
    rows = [
        {"text": "The kettle holds 2 litres.", "evidence": EVIDENCE, "question": "How big is it?"},
        {"text": "The kettle holds 5 litres.", "evidence": EVIDENCE},
        {"text": "The kettle holds 2 litres.", "evidence": [{"text": "The kettle holds 2 litres."}]},
        {"text": "The kettle holds 2 litres.", "evidence": EVIDENCE, "question": 3},
        {"evidence": EVIDENCE},
        {"text": "The kettle holds 2 litres."},
        {"text": "The kettle holds 2 litres.", "evidence": []},
    ]
    done = wellread("check", "--batch", "-", input="\n".join(map(json.dumps, rows)))
    true, false, *bad, bare = map(json.loads, done.stdout.splitlines())
    assert (true["supported"], false["supported"], bare["supported"]) == (True, False, False)
    assert true["claims"] == [
        {"text": "The kettle holds 2 litres.", "citations": [1], "verdict": "supported"}
    ]
    assert true["risk"] < false["risk"]
    for number, (line, cause) in enumerate(
        zip(bad, ["evidence", "question", "text", "add a source"], strict=True), 3
    ):
        assert line["error"].startswith(f"Line {number}: ")
        assert cause in line["error"]
    assert done.returncode == 1


def test_a_file_is_checked_against_the_library(folder):
    wellread("add", folder({"kettle.md": EVIDENCE[0]}))
    draft = folder(
        {"a.md": "# [bold]Kettle\n\nThe kettle holds 5 litres. Its warranty lasts 3 years." + LISTED},
        "drafts",
    )
    verdicts = [claim["verdict"] for claim in as_json("check", draft / "a.md")["claims"]]
    assert verdicts == ["unchecked", "contradicted", "supported"]
    shown = wellread("check", draft / "a.md").stdout
    for part in ("[bold]Kettle", "“The kettle holds 2 litres.”", "kettle.md", "1 supported, 1 contradicted"):
        assert part in shown


@pytest.mark.parametrize(("arguments", "status"), [((), 2), (("a", "--batch", "b"), 2), (("absent.md",), 1)])
def test_wrong_arguments_get_one_line(arguments, status):
    done = wellread("check", *arguments)
    assert (done.returncode, len(done.stderr.splitlines())) == (status, 1)
