import pytest

from wellread.core.settings import Settings
from wellread.encoders import open_reranker

ENGLISH, GERMAN = "The pump stops when the tank is full.", "Die Pumpe stoppt, wenn der Tank voll ist."


@pytest.mark.parametrize(
    ("query", "texts", "suits"),
    [
        ("pump", [ENGLISH, "pump.stop(force=True)"], True),
        ("pump", [ENGLISH] * 9 + [GERMAN], True),
        ("pump", [ENGLISH, GERMAN] + [ENGLISH] * 8, False),
        ("pump", [ENGLISH] * 5 + [GERMAN] * 5, False),
        ("Wann stoppt die Pumpe?", [ENGLISH], False),
    ],
)
def test_the_default_reranker_suits_only_english_and_loads_nothing_to_tell(tmp_path, query, texts, suits):
    assert open_reranker(Settings(cache=tmp_path / "cache")).suits(query, texts) is suits
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize("name", ["cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", "BAAI/bge-reranker-v2-m3"])
def test_a_reranker_not_known_as_english_only_is_trusted(name):
    assert open_reranker(Settings(reranker=name)).suits("Wann stoppt die Pumpe?", [GERMAN])


def test_none_suits_nothing():
    assert not open_reranker(Settings(reranker="none")).suits("pump", [ENGLISH])
