import pytest

from tests.store.shelf import Shelf


@pytest.fixture
def shelf(open_catalog):
    return Shelf(open_catalog())


@pytest.fixture
def coded(monkeypatch, backend):
    """Makes a few hundred passages a large library."""
    monkeypatch.setattr("wellread.store.vector_codes.BLOCK_ROWS", 128)
    monkeypatch.setattr("wellread.store.vector_files.EXACT_NUMBERS", 200 * 32)
    monkeypatch.setattr("wellread.store.vector_search.SHORTLIST", 60)
    monkeypatch.setattr("wellread.store.vector_search.SHORTLIST_PER_RESULT", 2)
    monkeypatch.setattr("wellread.store.vector_search.EXACT_SCOPE", 100)
    if backend == "postgres":
        monkeypatch.setattr("wellread.store.shared.vector_table.EXACT_SCOPE", 100)


@pytest.fixture(params=["exact", "coded"])
def either(request):
    if request.param == "coded":
        request.getfixturevalue("coded")
