import pytest

from tests.cli.running import as_json, wellread

DOCS = {
    "boiling.md": "# Boiling\n\nThe kettle heats water to 100 °C. A full kettle boils in four minutes.\n",
    "descaling.md": "# Descaling\n\nLimescale builds up in the kettle. White vinegar dissolves it.\n",
}


@pytest.fixture
def write(folder):
    return ("write", "--model", "none", "--from", folder(DOCS))


@pytest.mark.models
def test_a_piece_is_printed_as_markdown_and_said_to_be_short(write):
    done = wellread(*write, "the kettle", "--kind", "report", "--words", 300)
    assert done.returncode == 0
    assert done.stdout.startswith("# The kettle\n\n## ")
    assert "\n## Sources\n" in done.stdout
    assert "not 300" in done.stderr


@pytest.mark.models
def test_a_file_is_replaced_by_the_answers_text_in_utf_8(write, folder):
    file = folder({"piece.md": "Earlier."}, "out") / "piece.md"
    answer = as_json(*write, "the kettle", "-o", file)
    assert answer["status"] == "answered"
    assert file.read_bytes() == f"{answer['text']}\n".encode()
    assert "100 °C" in answer["text"]
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.models
def test_a_topic_that_is_not_covered_leaves_the_file_alone(write, folder):
    file = folder({"piece.md": "Earlier."}, "out") / "piece.md"
    done = wellread(*write, "medieval siege warfare", "-o", file)
    assert (done.returncode, file.read_text()) == (1, "Earlier.")
    assert done.stdout.startswith("I don't know")
    assert "Nothing was written" in done.stderr


@pytest.mark.parametrize("name", ["absent/piece.md", "."])
def test_a_file_that_cannot_be_written_is_refused_before_any_work(write, tmp_path, name):
    done = wellread(*write, "the kettle", "-o", tmp_path / name)
    assert done.returncode == 2
    assert str(tmp_path) in done.stderr
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize("arguments", [[" "], ["tea", "--words", "3"], ["tea", "--kind", "poem"]])
def test_wrong_usage_is_refused_before_any_work(write, tmp_path, arguments):
    assert "error" in as_json(*write, *arguments, status=2)
    assert not (tmp_path / "home").exists()
