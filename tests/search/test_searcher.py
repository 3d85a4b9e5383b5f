import pytest

from tests.fakes import WordEmbedder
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
    "Łódź depot",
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
        "lodz": "Łódź depot",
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


def test_reciprocal_rank_fusion_goes_by_places_alone():
    keyword, vector = {1: 90, 2: 3, 3: 2, 4: 1}, {2: 0.9, 3: 0.89, 1: 0.88, 4: 0.1}
    assert [*fuse(keyword, vector)][:2] == [1, 2]
    assert [*fuse(keyword, vector, "rank")][:2] == [2, 1]


def test_an_operator_is_a_word(library, folder):
    library.add(folder({"a.md": "The `:=` sign assigns.", "b.md": "What does the `->` sign do?"}))
    for query in [":=", "What does := do?", "What is :=?"]:
        assert [hit.text for hit in library.search(query, mode="keyword")] == ["The `:=` sign assigns."]


@pytest.mark.parametrize("mode", ["keyword", "hybrid", "auto"])
@pytest.mark.parametrize(
    ("query", "phrased", "scattered"),
    [
        (
            '"state of the art"',
            "Our long report covers the state of the art, and much else.",
            "The art of the state.",
        ),
        (
            "“pool.max_size to”",
            "You may later set pool.max_size to 8 or so.",
            "To pool.max_size, pool.max_size.",
        ),
        ('"the write ahead log"', "Here we describe the write-ahead log.", "Write the log ahead."),
        ('"连接超时"', "数据库连接超时了，请稍后再试", "超时连接超"),
    ],
)
def test_a_quoted_phrase_comes_before_its_scattered_words(library, folder, mode, query, phrased, scattered):
    library.add(folder({"a.md": phrased, "b.md": scattered, "c.md": "Oats."}))
    found = [hit.text for hit in library.search(query, mode=mode)]
    assert found == [phrased] if mode == "keyword" else found[0] == phrased


def test_a_phrase_does_not_run_from_the_heading_into_the_text(library, folder):
    library.add(folder({"a.md": "# Red\n\nValves leak."}))
    assert library.search('"red valves"', mode="keyword") == []


def test_one_section_does_not_fill_the_list(open_library, folder):
    library = open_library(passage_tokens=32)
    long = "\n\n".join(
        f"Horse feed number {n} is given to every horse in the stable at dawn." for n in range(9)
    )
    library.add(folder({"a.md": long, "b.md": "Some feed suits a horse, and some a cow.", "c.md": "Oats."}))
    assert len({hit.uri for hit in library.search("horse feed", k=2)}) == 2


@pytest.mark.parametrize(
    "query", ['"', '""', '"" ""', "-", "--", "`", "()", "*", ":=", "\0", "a" * 9000, "the", "é " * 900]
)
@pytest.mark.parametrize("mode", ["hybrid", "auto"])
def test_no_query_upsets_the_later_stages(library, folder, query, mode):
    library.add(folder({"a.md": "# Red Valve\n\nSee [this](http://[bad) and Red Valve."}))
    assert len(library.search(query, mode=mode)) <= 1


def test_a_rare_word_is_found_however_far_its_passage_is_by_vector(open_library, folder):
    class Unhelpful(WordEmbedder):
        def embed_query(self, text):
            return super().embed_query("horse" if text == "XK-4417" else text)

    library = open_library(embedder=Unhelpful(), reranker="none")
    library.add(
        folder({f"{n}.md": f"Horse {n} {'oats' * (n % 2)}." for n in range(150)} | {"k.md": "Part XK-4417."})
    )
    assert library.search("XK-4417")[0].text == "Part XK-4417."
