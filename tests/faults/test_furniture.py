"""The narrow moments that a seeded kill may miss: those in which a site's frame is learnt and taken out."""

import pytest

from tests.faults import corpus
from wellread.ingest.furniture import Furniture


@pytest.mark.parametrize(("method", "calls", "pages"), [("_amend", 5, 32), ("learn", 0, 10)])
def test_a_reading_that_stops_there_is_finished_by_the_next(
    open_library, tmp_path, monkeypatch, method, calls, pages
):
    monkeypatch.setattr(corpus, "PAGES", pages)
    corpus.write(docs := tmp_path / "docs", 0)
    (undisturbed := open_library(home="undisturbed")).add(docs)
    library, real, left = open_library(), getattr(Furniture, method), iter(range(calls))

    def stopping(*given):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return real(*given)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Furniture, method, stopping)
        library.add(docs)
    library.add(docs)
    assert corpus.documents(library) == corpus.documents(undisturbed)
