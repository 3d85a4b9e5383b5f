import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public evaluation data, which is not part of the repository."""
    folder = os.environ.get("WELLREAD_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set WELLREAD_TEST_DATA to the evaluation data folder to run this test")
    return Path(folder).resolve()
