import pytest

from wellread.calculation import Worked, run_python
from wellread.core.errors import ToolError, WrongArguments


def run(code, seconds=10):
    return run_python(code, seconds, megabytes=16)


@pytest.mark.parametrize(
    ("code", "output"),
    [
        ("import math\nprint('root')\nmath.sqrt(16)", "root\n4.0"),
        ("1 - 1", "0"),
        ("{'a': [1, 2]}", "{'a': [1, 2]}"),
        ("```python\nprint(6 * 7)\n```", "42"),
    ],
)
def test_what_was_printed_comes_before_the_last_value(code, output):
    assert run(code) == Worked(output, output)


@pytest.mark.parametrize("code", ["print('a' * 5000)", "list(range(5000))"])
def test_long_output_is_clipped_and_says_so(code):
    value = run(code).value
    assert len(value) < 2100
    assert "clipped" in value


@pytest.mark.parametrize(("code", "advice"), [("x = 1", "print the result"), ("1 +", "not valid Python")])
def test_code_that_can_give_nothing_is_sent_back(code, advice):
    with pytest.raises(WrongArguments, match=advice):
        run(code)


@pytest.mark.parametrize("code", ["while True: pass", "import time\ntime.sleep(5)"])
def test_slow_code_is_stopped(code):
    with pytest.raises(ToolError, match="do less"):
        run(code, seconds=0.1)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("x = 1\nx / 0", "line 2 .ZeroDivisionError"),
        ("'a' * 10**9", "over 16 MB"),
        ("print('a' * 2_000_000)", "printed over 1 MB"),
        ("x = ['a' * 1000]\nfor _ in range(60): x = [x, x]\nx", "less"),
        ("import socket", "use only modules"),
    ],
)
def test_a_failure_says_why(code, reason):
    with pytest.raises(ToolError, match=reason):
        run(code)


def test_code_sees_no_files_or_environment(tmp_path, monkeypatch):
    (tmp_path / "note.txt").write_text("hello")
    monkeypatch.setenv("NOTE", "hello")
    with pytest.raises(ToolError, match="no files"):
        run(f"open({str(tmp_path / 'note.txt')!r}).read()")
    with pytest.raises(ToolError, match="not supported"):
        run("import os\nos.getenv('NOTE')")
