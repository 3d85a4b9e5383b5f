import shutil

import pytest

from tests.fakes import WordEmbedder
from wellread import Library, NotFound, UsageError
from wellread.evaluate.beir import read_beir
from wellread.evaluate.plan import Plan, parse_configurations, parse_floor
from wellread.evaluate.questions import Question, QuestionSet
from wellread.evaluate.searching import evaluate

KETTLE = "# Kettle\n\n## Descaling\n\nVinegar removes limescale.\n\n## Warranty\n\nIt lasts three years.\n"


def plan(*configurations, floors=(), **others):
    configurations = parse_configurations(configurations or ["mode=keyword"], ablation=False)
    return Plan(configurations, floors=tuple(map(parse_floor, floors)), **others)


def own(**labels):
    """Each keyword is a question of one word."""
    return QuestionSet(tuple(Question(text, dict.fromkeys(each.split(), 1)) for text, each in labels.items()))


def values(result, *names):
    return [result.metrics[name].value for name in names]


@pytest.fixture
def filled(library, folder):
    library.add(folder({"kettle.md": KETTLE, "bread.txt": "Bread needs flour, water and salt. " * 30}))
    return library


@pytest.fixture
def corpus(library, beir_folder):
    return beir_folder({1: "Vinegar removes limescale.", 2: "Bread needs flour."}, {1: "flour"}, "1\t2\t1\n")


def test_own_questions_are_scored_by_section_or_by_document(filled):
    asked = own(vinegar="kettle.md#descaling bread.txt", limescale="kettle.md#warranty", years="kettle.md")
    report = evaluate(asked, plan(misses=5))
    [result] = report.configurations
    assert values(result, "recall@5", "success@5") == pytest.approx([1.5 / 3, 2 / 3])
    assert [(miss.text, miss.ranks) for miss in result.misses] == [
        ("limescale", {"kettle.md#warranty": None}),
        ("vinegar", {"kettle.md#descaling": 1, "bread.txt": None}),
    ]
    assert report.warnings == ()


def test_configurations_are_compared_with_the_first_and_each_is_held_to_the_floor(filled):
    asked = own(vinegar="kettle.md#descaling", zebra="kettle.md")
    report = evaluate(asked, plan("mode=vector", "mode=keyword", floors=["recall@5=1", "mrr@10=0.5"]))
    vector, keyword = report.configurations
    assert (vector.differences, keyword.differences["recall@5"].value) == ({}, -0.5)
    assert [(short.configuration, short.metric) for short in report.below_floor] == [
        ("mode=keyword", "recall@5")
    ]


def test_doubtful_labels_are_named(filled, folder):
    filled.add(folder({"kettle.md": "Another kettle."}, "more"))
    unknown, vague = evaluate(own(vinegar="kettle.md#descalling", years="kettle.md"), plan()).warnings
    assert "name nothing" in unknown and "'kettle.md#descalling'" in unknown
    assert "several files" in vague and "'kettle.md'" in vague
    with pytest.raises(NotFound, match="No label names anything"):
        evaluate(own(vinegar="toaster.md"), plan())


def test_a_mistyped_home_is_not_created(tmp_path):
    with pytest.raises(NotFound, match="no library"):
        evaluate(own(vinegar="kettle.md"), plan(), home=tmp_path / "mistyped")
    assert not (tmp_path / "mistyped").exists()


def test_a_wrong_setting_stops_the_run_before_any_indexing(corpus, cache):
    with pytest.raises(UsageError, match="did you mean hops"):
        evaluate(read_beir(corpus, "test"), plan("mode=keyword", "hop=0"))
    assert not cache.exists()


@pytest.mark.parametrize("change", ["passage_tokens=32", "embedder=other", "embedder=words"])
def test_index_settings_are_tried_on_a_copy_that_is_then_deleted(filled, cache, monkeypatch, change):
    before, embedder = filled.status(), WordEmbedder("other" if "other" in change else "words")
    monkeypatch.setattr("wellread.library.parts.open_embedder", lambda *_: embedder)
    report = evaluate(own(vinegar="kettle.md#descaling"), plan(f"mode=vector,{change}"))
    assert values(report.configurations[0], "mrr@10") == [1]
    assert embedder.embedded
    assert filled.status() == before
    assert filled.search("vinegar", mode="vector")[0].heading == "Descaling"
    assert list((cache / "eval").iterdir()) == []


def test_a_corpus_is_indexed_apart_once_for_each_content_and_index_setting(
    corpus, library, embedder, tmp_path
):
    def embedded_by(root, *configurations):
        embedder.embedded.clear()
        evaluate(read_beir(root, "test"), plan(*configurations))
        return len(embedder.embedded)

    assert embedded_by(corpus, "mode=keyword", "hops=0") == 2
    moved = shutil.move(corpus, tmp_path / "moved")
    assert embedded_by(moved) == 0
    assert embedded_by(moved, "passage_tokens=64") == 2
    (moved / "corpus.jsonl").write_text('{"_id": 2, "text": "Flour."}\n')
    assert embedded_by(moved) == 1
    assert library.status().documents == 0


def test_a_long_document_takes_one_rank_and_the_search_widens_only_for_it(library, beir_folder, monkeypatch):
    long = "\n\n".join(f"Salt {n}, salt {n + 100} and salt {n + 200}." for n in range(100))
    documents = {"long": long, "short": "Bread needs flour, water and salt."}
    root = beir_folder(documents, {1: "salt", 2: "flour"}, "1\tshort\t1\n2\tshort\t1\n")
    asked, search = [], Library.search
    monkeypatch.setattr(
        Library,
        "search",
        lambda self, text, **how: asked.append((text, how["k"])) or search(self, text, **how),
    )
    report = evaluate(read_beir(root, "test"), plan("mode=keyword,passage_tokens=32,overlap_tokens=0"))
    assert values(report.configurations[0], "mrr@10") == [(1 / 2 + 1) / 2]
    assert [k for text, k in asked if text == "flour"] == [20]


def test_what_a_corpus_lacks_is_reported(corpus):
    with (corpus / "corpus.jsonl").open("a") as file:
        file.write('{"_id": 3, "text": "cut\n')
    (corpus / "qrels/test.tsv").write_text("1\t2\t1\n1\t3\t1\n")
    report = evaluate(read_beir(corpus, "test"), plan())
    unread, unknown = report.warnings
    assert "line 3" in unread and "'3'" in unknown
    assert values(report.configurations[0], "recall@5") == [0.5]
