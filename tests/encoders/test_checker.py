import pytest

from wellread.core.errors import ModelError
from wellread.core.settings import Settings
from wellread.encoders import open_checker

pytestmark = pytest.mark.models


def test_it_tells_what_follows_from_what_is_denied_and_from_what_is_neither():
    premise = "The shop opens only from Monday to Friday."
    claims = (
        "The shop opens on weekdays.",
        "The shop opens on Sundays.",
        "The shop is owned by two sisters.",
    )
    follows, denied, neither = open_checker(Settings()).infer([(premise, claim) for claim in claims])
    assert follows.entailment > 0.5 > follows.contradiction
    assert denied.contradiction > 0.5 > denied.entailment
    assert neither.entailment < 0.5


def test_a_model_without_those_labels_is_refused():
    with pytest.raises(ModelError, match="choose an NLI cross-encoder"):
        open_checker(Settings(checker=Settings().reranker)).infer([("a", "b")])
