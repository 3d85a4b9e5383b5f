from datetime import date
from pathlib import PurePosixPath
from urllib.parse import unquote

import pytest

from wellread import NotFound, UsageError

MODES = ["keyword", "vector", "hybrid", "auto"]


def dated(day, text):
    return f"---\ndate: {day}\n---\n{text}"


def names(hits):
    return [unquote(PurePosixPath(hit.uri).name) for hit in hits]


@pytest.fixture
def filled(library, folder):
    library.add(
        folder(
            {"api/a.md": dated("2020-01-31", "Horse 1."), "api-old/b_c.md": dated("2022-06-01", "Horse 2.")}
        )
    )
    library.add(folder({"my guide/é 100%.txt": "Horse 3.", "bxc.html": "<p>Horse 4.</p>"}, "more"))
    library.add(folder({f"{n}.md": dated("2024-01-01", f"Horse horse {n}0.") for n in range(150)}, "herd"))
    return library


@pytest.mark.parametrize("mode", MODES)
def test_filters_apply_before_ranking(filled, tmp_path, mode):
    for filters, found in [
        ({"sources": tmp_path / "docs"}, {"a.md", "b_c.md"}),
        ({"paths": "api"}, {"a.md"}),
        ({"paths": ["./api/", "b_c.*"]}, {"a.md", "b_c.md"}),
        ({"paths": "My Guide/é 100%.txt"}, {"é 100%.txt"}),
        ({"paths": "%"}, set()),
        ({"types": [".TXT", "html"]}, {"é 100%.txt", "bxc.html"}),
        ({"types": "markdown", "until": "2020-01-31"}, {"a.md"}),
        ({"since": date(2022, 6, 1), "until": "2023-01-01T00:00+01:00"}, {"b_c.md"}),
        ({"paths": "api", "types": "pdf"}, set()),
    ]:
        assert set(names(filled.search("horse", mode=mode, **filters))) == found, filters


def test_a_wrong_filter_is_named(library, tmp_path):
    with pytest.raises(UsageError, match="since is 'last week'"):
        library.search("horse", since="last week")
    with pytest.raises(UsageError, match="swap"):
        library.search("horse", since="2025-01-02", until="2025-01-01")
    with pytest.raises(NotFound, match="not a source"):
        library.search("horse", sources=tmp_path)


@pytest.mark.parametrize("mode", MODES)
def test_recency_decides_between_near_equals_and_does_not_lift_the_irrelevant(open_library, folder, mode):
    files = {
        "old.md": dated("2015-01-01", "# Gate\n\nThe gate code is 1111."),
        "new.md": dated("2020-01-01", "# Gate\n\nThe gate code is now 2222."),
        "newest.md": dated(
            "2021-01-01", "# Menu\n\nLunch is served by the gate at noon on most days of the week."
        ),
    } | {f"{n}.md": dated("2021-01-01", f"Filler {n}.") for n in range(20)}
    open_library().add(folder(files))
    assert names(open_library().search("gate code", mode=mode))[0].startswith("old.md")
    assert names(open_library(recency_days=900).search("gate code", mode=mode))[0].startswith("new.md")
