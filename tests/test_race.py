"""The race's sample, scores, ratios and report, on made-up results. Nothing is installed."""

import json
import math
import subprocess
import sys
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from statistics import fmean, median
from xml.etree import ElementTree

import pytest

from benchmarks.race import entering, scoring
from benchmarks.race.chart import as_svg
from benchmarks.race.environments import Failed, Installed
from benchmarks.race.journal import Journal
from benchmarks.race.measures import rows
from benchmarks.race.racing import rotated
from benchmarks.race.ratios import Ratio, lead
from benchmarks.race.report import Report, as_json, as_markdown
from benchmarks.race.sample import SETS, Plan, draw
from benchmarks.race.servers.chat import parameters_for
from benchmarks.race.terms import CONTEXT_TOKENS, THREADS
from wellread.evaluate.sampling import half_by_lot
from wellread.llm.server import _parameters
from wellread.metrics import token_f1

PLAN = Plan("owner/model", paragraphs=60, rounds=3, searches=12, answers=6, full_answers=2, seed=0)


@pytest.fixture
def data(tmp_path):
    for name in SETS:
        (tmp_path / name / "qrels").mkdir(parents=True)
        ids = [f"{name}-{n}" for n in range(40)]
        files = {
            "corpus.jsonl": [json.dumps({"_id": f"d{each}", "title": each, "text": "."}) for each in ids],
            "queries.jsonl": [
                json.dumps({"_id": each, "text": "?", "metadata": {"answer": "x"}}) for each in ids
            ],
            "qrels/test.tsv": ["query-id\tcorpus-id\tscore", *(f"{each}\td{each}\t1" for each in ids)],
        }
        for file, lines in files.items():
            (tmp_path / name / file).write_text("\n".join(lines))
    return tmp_path


def made_up(slowness, search_seconds, right, **install):
    reply = {"model_calls": 1, "prompt_tokens": 500, "completion_tokens": 5, "declined": False}
    reply |= {"seconds": 2 * slowness, "text": "Words of the data"}
    cold = reply | {"until_ingested": 2 * slowness, "until_answered": 5 * slowness, "peak_mb": 100}
    installed = {"seconds": 10 * slowness, "megabytes": 300, "versions": {}, "reused": False, "apart": False}
    return {
        "install": {"": installed | install},
        "cold": {f"c{n}": cold | {"ingest": slowness * (n + 1)} for n in range(3)},
        "search": {f"s{n}": {"seconds": search_seconds, "recall": 1 / slowness} for n in range(12)},
        "full": {"f": reply | {"peak_mb": 1000 * slowness}},
        "brief": {f"b{n}": reply | {"f1": float(n in right), "holds": n in right} for n in range(12)},
    }


def report_of(peer):
    results = {"wellread": made_up(1, 0.2, range(6)), "paper": peer}
    return Report(PLAN, "2 cores", results, rows(results, PLAN.paragraphs), {"Other": "It would not run."})


def test_the_sample_is_held_out_and_uses_no_question_twice(data):
    sample = draw(data, PLAN)
    asked = [*sample.searched, *sample.answered, *sample.answered_fully, *sample.first]
    assert len({question.id for question in asked}) == 23
    assert {half_by_lot(question.id) for question in asked} == {"report"}
    assert [question.set for question in sample.searched] == [*SETS] * 4
    held = {row["_id"] for row in sample.paragraphs}
    assert len(held) == 60
    assert all(question.relevant <= held for question in asked)


def test_the_seed_alone_decides_the_sample(data):
    assert draw(data, PLAN) == draw(data, PLAN) != draw(data, replace(PLAN, seed=1))


@pytest.mark.parametrize(("change", "remedy"), [({"paragraphs": 5}, "raise"), ({"searches": 500}, "fewer")])
def test_a_sample_that_cannot_be_drawn_says_what_to_change(data, change, remedy):
    with pytest.raises(ValueError, match=remedy):
        draw(data, replace(PLAN, **change))


@pytest.mark.parametrize("reply", ["The Old Mill.", "mill, mill", "", "an", "old  MILL of Leeds", "none"])
def test_f1_is_wellreads_own(reply):
    assert scoring.f1(reply, ["the old mill"]) == token_f1(reply, "the old mill")


def test_f1_takes_the_best_alias_and_the_first_line():
    assert scoring.f1("\nUK\nIt says so in the text.", ["United Kingdom", "UK"]) == 1


def test_an_answer_is_held_only_in_whole_words():
    assert scoring.holds_answer("It was the Old Mill, of course.", ["old mill"])
    assert not scoring.holds_answer("Nobody knows.", ["no"])
    assert not scoring.holds_answer("", ["the"])


def test_recall_counts_a_paragraph_once_and_only_in_the_top_five():
    assert scoring.recall(["a", "a", "x", "y", "z", "b"], {"a", "b"}) == 0.5


def test_above_one_means_that_wellread_is_better_whichever_way_the_measure_runs():
    assert lead([1, 2, 4], [4, 4, 4], median, more_is_better=False) == Ratio(2, 1, 4)
    assert lead([1, 2, 4], [4, 4, 4], median, more_is_better=True) == Ratio(0.5, 0.25, 1)


def test_questions_are_resampled_in_pairs():
    ours = [2.0**n for n in range(20)]
    assert lead(ours, [2 * each for each in ours], fmean, more_is_better=False) == Ratio(2, 2, 2)


def test_a_lead_of_one_question_is_not_clear():
    ratio = lead([1, 0] * 9 + [1, 1], [0, 1] * 10, fmean, more_is_better=True)
    assert ratio.low < 1 < ratio.value < ratio.high
    assert not ratio.is_clear


def test_scores_of_zero_have_a_ratio():
    assert lead([0, 1], [0, 0], fmean, more_is_better=True) == Ratio(math.inf, 1, math.inf)


def test_each_contender_goes_first_in_turn():
    assert ["".join(rotated("abc", turn)) for turn in range(4)] == ["abc", "bca", "cab", "abc"]


def test_the_report_gives_ratios_and_says_where_wellread_loses():
    markdown = as_markdown(report_of(made_up(4, 0.02, range(5, 10))))
    assert "| Nothing to first answer (s) | 3 | 15.0 | 60.0, **4.00×** |" in markdown
    assert "| Ingest rate (a second) | 3 | 30.0 | 7.50, **4.00×** |" in markdown
    assert "| Peak memory (MB) | 1 | 1,000 | 4,000, **4.00×** |" in markdown
    _, losses, unclear, _, not_run = markdown.split("### ")
    assert losses == "Where wellread loses\n\n- Search latency: Paper's stack **0.10×**\n\n"
    assert "Answer F1" in unclear
    assert "recall" not in unclear
    assert "**Other**: It would not run." in not_run


def test_figures_from_another_run_are_owned_up_to():
    markdown = as_markdown(report_of(made_up(4, 1, [0], reused=True, apart=True)))
    assert "not in turns" in markdown
    assert "timed on an earlier run" in markdown


def test_a_peer_that_scores_nothing_spoils_neither_the_json_nor_the_chart():
    report = report_of(made_up(4, 0.02, []))
    measures = {each["measure"]: each for each in json.loads(as_json(report))["measures"]}
    assert measures["Answer F1"]["leads"]["paper"]["value"] is None
    assert "Words of the data" not in as_json(report)
    chart = ElementTree.fromstring(as_svg(report.rows))
    markers = [path.get("d") for path in chart if path.get("fill")]
    assert len(markers) == 1 + sum(row.measure.is_charted and bool(row.leads) for row in report.rows)
    assert all(0 < float(marker[1:].split()[0]) < 720 for marker in markers)
    ticks = [text for text in chart if text.get("text-anchor") == "middle"]
    assert len({tick.get("x") for tick in ticks}) == len(ticks)
    assert ticks[-1].text == "≥64×"


def test_a_changed_wellread_is_measured_again_only_on_request(tmp_path, monkeypatch):
    source, installed = ["old"], {}

    def install(name, work):
        installed[name] = Installed(source[-1], 1, 1, {})
        return installed[name]

    def recipe_raced(forgotten):
        journal = Journal(tmp_path / "journal.json")
        journal.forget(forgotten)
        entering.enter(["wellread", "paper"], tmp_path, journal, afresh=bool(forgotten))
        journal.put("paper", "cold", "first", {"ingest": 1})
        return [
            (each["recipe"], each["apart"]) for each in (s["install"][""] for s in journal.results.values())
        ]

    monkeypatch.setattr(entering, "install", install)
    monkeypatch.setattr(entering, "present", lambda name, work: installed.get(name))
    monkeypatch.setattr(entering, "recipe_of", lambda name: source[-1])
    assert recipe_raced([]) == [("old", False), ("old", False)]
    source.append("new")
    assert recipe_raced([]) == [("old", False), ("old", False)]
    assert recipe_raced(["wellread"]) == [("old", False), ("new", True)]
    install("paper", tmp_path)
    with pytest.raises(Failed, match="--again all"):
        recipe_raced([])


def test_the_peers_chat_server_is_on_loopback_and_tuned_as_wellreads_own_is():
    ours = _parameters(Path("chat.gguf"), CONTEXT_TOKENS, THREADS, gpu=False)
    theirs = parameters_for("chat.gguf", 8080, "key")
    tuning = attrgetter(
        *("n_ctx", "n_batch", "n_ubatch", "n_parallel", "n_gpu_layers", "cache_prompt", "cache_ram_mib"),
        *("speculative.types", "speculative.ngram_simple.size_n", "speculative.ngram_simple.size_m"),
        *("cpuparams.n_threads", "cpuparams_batch.n_threads"),
    )
    assert tuning(theirs) == tuning(ours)
    assert (theirs.hostnames, theirs.api_keys) == (["127.0.0.1"], ["key"])


def test_the_driver_needs_only_the_standard_library():
    race = Path(__file__).parents[1] / "benchmarks" / "race"
    subprocess.run([sys.executable, "-S", race, "--help"], check=True, capture_output=True)
