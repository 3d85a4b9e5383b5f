import pytest

from tests.sql.shop import FILES, database, tables_of


@pytest.fixture
def shop(library, folder):
    library.add(folder(FILES))
    return tables_of(library)


@pytest.fixture
def school(library, tmp_path):
    library.add(database(tmp_path / "school.sqlite"))
    return tables_of(library)
