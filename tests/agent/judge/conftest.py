import pytest

from tests.agent.judge.fakes import WordChecker
from tests.fakes import WordEmbedder
from wellread.agent.judge import Judge
from wellread.core.settings import Settings
from wellread.encoders import open_checker


@pytest.fixture(scope="session")
def real_checker():
    return open_checker(Settings())


@pytest.fixture(params=["words alone", "stand-in", pytest.param("real", marks=pytest.mark.models)])
def judge(request):
    """What holds with any checker, and with none."""
    if request.param == "real":
        return Judge(request.getfixturevalue("real_checker"), WordEmbedder())
    checker = WordChecker() if request.param == "stand-in" else open_checker(Settings(checker="none"))
    return Judge(checker, WordEmbedder())
