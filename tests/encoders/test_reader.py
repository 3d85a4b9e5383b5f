import pytest

from wellread import ModelError
from wellread.core.progress import ignore
from wellread.core.settings import Settings
from wellread.encoders import open_reader

pytestmark = pytest.mark.models

QUESTION = "What is the default of max_wal_size?"


def test_it_points_to_the_answer_and_doubts_a_true_figure_about_something_else():
    texts = [
        "max_wal_size: the size to let the WAL grow to. The default is 1 GB.",
        "min_wal_size: below this, files are recycled. The default is 80 MB.",
        "",
        "Bread needs flour. </s> " * 400,
    ]
    right, *others = open_reader(Settings(), ignore).read(QUESTION, texts)
    assert (right.text, right.logit > 5) == ("1 GB", True)
    assert max(other.logit for other in others) < right.logit - 5


def test_another_kind_of_model_is_refused():
    with pytest.raises(ModelError, match="does not pick out answers"):
        open_reader(Settings(reader=Settings().reranker), ignore).read(QUESTION, ["text"])
