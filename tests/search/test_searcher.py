import pytest

from wellread import UsageError
from wellread.search.fusion import fuse

TEXTS = [
    "set pool.max_size to 8",
    "C++ client",
    "C# client",
    "plain C client",
    "getUserName",
    "foo.bar_baz",
    "数据库连接超时",
    "The café is read-only",
    "connections were dropped",
]


@pytest.fixture
def keywords(library, folder):
    library.add(folder({f"{chr(1040 + n)}.md": text for n, text in enumerate(TEXTS)}))
    return lambda query: library.search(query, mode="keyword")


def test_keyword_search_understands_identifiers_accents_and_cjk(keywords):
    for query, found in {
        "what's pool.max_size?": "set pool.max_size to 8",
        "C++": "C++ client",
        "C# client": "C# client",
        "user name": "getUserName",
        "bar_baz": "foo.bar_baz",
        "foo.bar_baz": "foo.bar_baz",
        "连接": "数据库连接超时",
        "库": "数据库连接超时",
        "CAFE": "The café is read-only",
        "connection dropping": "connections were dropped",
    }.items():
        first, *rest = keywords(query)
        assert first.text == found
        assert all(hit.score < first.score for hit in rest)


def test_no_query_is_syntax(keywords):
    for query in ["note: x", "AND", '"', "", "*", "terms:(", "\0", "\ud800", "天气"]:
        assert keywords(query) == []


def test_k_is_met_past_the_depth_of_reranking(library, folder):
    library.add(folder({f"{n}.md": f"Horse number {n}." for n in range(150)}))
    scores = [hit.score for hit in library.search("horse", k=140)]
    assert len(scores) == 140
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize("arguments", [{"k": 0}, {"mode": "fuzzy"}])
def test_a_wrong_argument_is_named(library, arguments):
    with pytest.raises(UsageError, match=next(iter(arguments))):
        library.search("x", **arguments)


def test_fusion_favours_what_both_lists_like_whatever_their_scales():
    assert next(iter(fuse({1: 90, 2: 85, 3: 10}, {3: 0.9, 2: 0.85, 1: 0.1}))) == 2


def test_a_lone_keyword_hit_outweighs_a_slightly_nearer_vector():
    assert next(iter(fuse({2: 5.0}, {1: 0.5, 2: 0.45, 3: 0.2}))) == 2
