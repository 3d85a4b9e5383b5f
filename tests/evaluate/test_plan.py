import pytest

from wellread import UsageError
from wellread.evaluate.plan import Configuration, Floor, Metric, Plan, parse_configurations, parse_floor


def test_a_configuration_is_a_mode_and_settings():
    assert parse_configurations(["defaults", "mode = hybrid, passage-tokens=64"], ablation=False) == (
        Configuration("defaults"),
        Configuration("mode=hybrid,passage_tokens=64", "hybrid", {"passage_tokens": "64"}),
    )


@pytest.mark.parametrize(
    ("spelling", "problem"),
    [("keyword", "write it as"), ("mode=fuzzy", "no search mode"), ("hops=0,hops=1", "twice")],
)
def test_a_wrong_configuration_is_explained(spelling, problem):
    with pytest.raises(UsageError, match=problem):
        parse_configurations([spelling], ablation=False)


@pytest.mark.parametrize("spelling", ["ndcg@10=0.93", "nDCG@10 >= .93", "ndcg@10=93%"])
def test_a_floor_is_read_as_people_write_it(spelling):
    assert parse_floor(spelling) == Floor(Metric("ndcg", 10), 0.93)


@pytest.mark.parametrize(
    ("spelling", "problem"),
    [
        ("recall@5=93", r"did you mean recall@5=0\.93"),
        ("recal@5=0.9", "choose from recall, "),
        ("mrr=0.9", "mrr@10"),
        ("recall@0=0.9", "cutoff"),
        ("recall@5=nan", "write it as"),
    ],
)
def test_a_wrong_floor_is_explained(spelling, problem):
    with pytest.raises(UsageError, match=problem):
        parse_floor(spelling)


def test_whatever_has_a_floor_is_measured():
    plan = Plan(cutoffs=(3,), floors=(parse_floor("recall@20=0.5"),))
    assert [str(metric) for metric in plan.metrics] == [
        *("recall@3", "recall@20", "success@3", "context_precision@3", "ndcg@10", "map@10", "mrr@10")
    ]
    assert plan.depth == 20
