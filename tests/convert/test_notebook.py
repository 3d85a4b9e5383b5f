import json

import pytest

from tests.convert.reading import read
from wellread.core.errors import Unreadable


def notebook(*cells, **metadata):
    return read("n.ipynb", json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}))


def code(source, *outputs):
    return {"cell_type": "code", "source": source, "outputs": outputs}


def markdown(source):
    return {"cell_type": "markdown", "source": source}


def test_cells_and_their_printed_output_are_read_in_order():
    document = notebook(
        markdown(["# Fit\n", "A line."]),
        code(["x <- 1\n", "x"], {"output_type": "execute_result", "data": {"text/plain": ["[1] 1"]}}),
        code(""),
        kernelspec={"language": "R"},
    )
    assert document.title == "Fit"
    assert document.markdown == "# Fit\nA line.\n\n```r\nx <- 1\nx\n```\n\n```output\n[1] 1\n```"


def test_pictures_colours_tracebacks_and_redrawn_progress_are_left_out():
    document = notebook(
        code(
            "run()",
            {"data": {"image/png": "iVBO" * 500, "text/plain": "<Figure size 640x480>"}},
            {"text": "10%\r50%\r\x1b[32mdone\x1b[0m\n"},
            {"ename": "KeyError", "evalue": "'x'", "traceback": ["many frames"]},
        )
    )
    assert document.markdown.endswith("```output\ndone\nKeyError: 'x'\n```")


def test_long_output_keeps_its_start_and_end_and_says_what_is_missing():
    document = notebook(code("train()", {"text": [f"step {n}\n" for n in range(1000)]}))
    assert "step 19\n… 960 more lines …\nstep 980" in document.markdown


def test_a_fence_left_open_ends_with_its_cell():
    assert notebook(markdown("````\nopen"), markdown("# Next")).title == "Next"


def test_the_older_notebook_format_is_read():
    cells = [{"cell_type": "heading", "level": 1, "source": "Old"}, {"cell_type": "code", "input": "1 + 1"}]
    document = read("n.ipynb", json.dumps({"worksheets": [{"cells": cells}]}))
    assert document.markdown == "# Old\n\n```python\n1 + 1\n```"


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"cells": [', "cut short"), ("{\n<<<<<<< HEAD\n", "merge conflict"), ("[1]", "not a notebook")],
)
def test_a_broken_notebook_is_reported_by_cause(content, cause):
    with pytest.raises(Unreadable, match=cause):
        read("n.ipynb", content)
