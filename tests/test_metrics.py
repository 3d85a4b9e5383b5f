import numpy as np
import pytest
import pytrec_eval
from hypothesis import given, settings
from hypothesis import strategies as st

from wellread.metrics import (
    MEASURES,
    Ranking,
    bootstrap,
    context_precision,
    exact_match,
    ndcg,
    recall,
    token_f1,
)

DOCUMENTS = st.sampled_from([f"d{number}" for number in range(25)])


def ranking(results, grades):
    return Ranking([frozenset(result) & grades.keys() for result in results], grades)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    judged=st.dictionaries(DOCUMENTS, st.integers(0, 3)).filter(lambda grades: any(grades.values())),
    results=st.lists(DOCUMENTS, min_size=1, unique=True),
    k=st.integers(1, 30),
)
def test_the_measures_agree_with_trec_eval(judged, results, k):
    def trec_eval(measure, listed):
        run = {"q": {document: -float(rank) for rank, document in enumerate(listed)}}
        [value] = pytrec_eval.RelevanceEvaluator({"q": judged}, {measure}).evaluate(run)["q"].values()
        return value

    theirs = {
        "recall": trec_eval(f"recall.{k}", results),
        "success": trec_eval(f"success.{k}", results),
        "ndcg": trec_eval(f"ndcg_cut.{k}", results),
        "map": trec_eval(f"map_cut.{k}", results),
        "mrr": trec_eval("recip_rank", results[:k]),
    }
    # Average precision, over the relevant documents that were found and not over all of them.
    theirs["context_precision"] = theirs["map"] / theirs["recall"] if theirs["recall"] else 0
    ours = ranking([[result] for result in results], {name: grade for name, grade in judged.items() if grade})
    assert {name: measure(ours, k) for name, measure in MEASURES.items()} == pytest.approx(theirs)


def test_no_results_score_nothing():
    assert {measure(ranking([], {"a": 1}), 5) for measure in MEASURES.values()} == {0}


def test_a_label_is_found_once_but_each_passage_of_it_is_good_context():
    twice = ranking(["a", "x", "a"], {"a": 1, "b": 1})
    assert recall(twice, 3) == 0.5
    assert ndcg(twice, 3) == ndcg(twice, 1) / (1 + 1 / np.log2(3))
    assert context_precision(twice, 3) == pytest.approx((1 + 2 / 3) / 2)


@pytest.mark.parametrize("k", [1, 2, 5])
def test_one_result_that_matches_every_label_is_perfect_and_no_more(k):
    assert {measure(ranking(["ab"], {"a": 1, "b": 2}), k) for measure in MEASURES.values()} == {1}


def test_an_interval_is_as_wide_as_the_standard_error_says():
    found = bootstrap([1.0] * 320 + [0.0] * 80)
    margin = 1.96 * (0.8 * 0.2 / 400) ** 0.5
    assert (found.value, found.low, found.high) == pytest.approx((0.8, 0.8 - margin, 0.8 + margin), abs=0.005)


def test_the_seed_decides_the_interval():
    values = list(np.random.default_rng(1).random(30))
    assert bootstrap(values, seed=3) == bootstrap(values, seed=3) != bootstrap(values, seed=4)


def test_pairing_shows_a_small_steady_gain_among_widely_spread_scores():
    before = np.random.default_rng(1).random(50)
    gain = bootstrap(list(before + 0.01), less=list(before))
    assert (gain.low, gain.high) == pytest.approx((0.01, 0.01))


def test_a_median_ignores_an_outlier():
    found = bootstrap([10.0] * 30 + [5000.0], percentile=50)
    assert (found.value, found.high) == (10, 10)


@pytest.mark.parametrize(
    ("text", "reference", "f1", "exact"),
    [
        ("The Eiffel Tower.", "eiffel  tower", 1, 1),
        ("in Paris, France", "Paris", 0.5, 0),
        ("no no no", "no", 0.5, 0),
        ("", "Paris", 0, 0),
        ("the", "a", 1, 1),
    ],
)
def test_texts_are_compared_as_squad_compares_them(text, reference, f1, exact):
    assert (token_f1(text, reference), exact_match(text, reference)) == (f1, exact)


def test_each_class_counts_alike_however_large():
    found = bootstrap([1] * 9 + [0], classes=["common"] * 9 + ["rare"])
    assert (found.value, found.low, found.high) == (0.5, 0.5, 0.5)


def test_a_ratio_is_paired():
    found = bootstrap([1, 20, 300], over=[2, 40, 600])
    assert (found.value, found.low, found.high) == pytest.approx((0.5, 0.5, 0.5))
