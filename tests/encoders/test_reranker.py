import pytest

from tests.encoders.folders import MINILM, MINILM_ONNX, TEXTS
from wellread.core.errors import ModelError
from wellread.core.settings import Settings
from wellread.encoders import open_reranker

pytestmark = pytest.mark.models
QUESTION = "When does the pump stop?"


@pytest.fixture(scope="module")
def reranker():
    return open_reranker(Settings(threads=2))


def test_only_the_text_that_answers_scores_above_zero(reranker):
    answer, other = reranker.score(QUESTION, TEXTS)
    assert answer > 0 > other


def test_a_score_depends_on_its_own_text_alone(reranker):
    texts = [*TEXTS, "", "pump " * 100, TEXTS[0]]
    assert reranker.score(QUESTION, texts) == [reranker.score(QUESTION, [text])[0] for text in texts]


def test_no_texts_get_no_scores(reranker):
    assert reranker.score(QUESTION, []) == []


def test_a_pair_longer_than_the_window_is_cut_from_its_longer_side(reranker):
    filler = " Nothing else matters here." * 200
    assert reranker.score(QUESTION, [TEXTS[0] + filler])[0] > 0
    answer, other = reranker.score(QUESTION + filler, TEXTS)
    assert answer > other


def test_a_separator_in_the_text_is_only_text(reranker):
    assert reranker.score("a [SEP] b", ["c [SEP] d"]) == reranker.score("a [ SEP ] b", ["c [ SEP ] d"])


@pytest.mark.parametrize("model", [MINILM, MINILM_ONNX])
def test_an_embedder_is_not_taken_for_a_cross_encoder(model):
    with pytest.raises(ModelError, match="not a cross-encoder"):
        open_reranker(Settings(reranker=model)).score(QUESTION, TEXTS)
