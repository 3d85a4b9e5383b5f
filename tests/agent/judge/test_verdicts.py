import pytest

from tests.agent.judge.fakes import WordChecker
from tests.agent.judge.quoting import finding, passage
from tests.fakes import WordEmbedder
from wellread.agent.judge import Judge, overall_risk

MANUAL = [
    *passage(
        "The pool holds 8 connections by default. Idle connections close after 60 seconds. "
        "The scheduler starts the workers. Replicas do not accept writes. The cache can hold 1,500 entries.",
        heading="Pool",
    ),
    *passage(
        "Client authentication is controlled by `pg_hba.conf`. Name maps are defined in `pg_ident.conf`.",
        heading="Authentication",
    ),
    *passage(
        "| Plan | Seats | Price |\n|---|---|---|\n| Basic | 5 | 10 |\n| Team | 25 | 40 |", heading="Plans"
    ),
    *passage("Call `resize` to grow it:\n\n```python\npool.resize(16)\n```", heading="Resizing"),
    *passage("Oslo is the capital of Norway. The largest lake in Sweden is Vänern.", "file:///atlas.md"),
    *passage("In 1989 Siemens bought Plessey. The song was by The Who.", "file:///history.md"),
]


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("By default, the pool holds 8 connections.", "The pool holds 8"),
        ("The pool holds eight connections by default.", "The pool holds 8"),
        ("According to passage 2, the cache can hold 1500 entries.", "The cache can"),
        ("Idle connections close after 60 s.", "Idle"),
        ("Replicas don't accept writes.", "Replicas do not"),
        ("The file that controls client authentication is `pg_hba.conf`.", "Client authentication"),
        ("Plessey was bought by Siemens in 1989.", "In 1989"),
        ("The Team plan has 25 seats.", "| Team"),
        ("```python\npool.resize(16)\n```", "```python"),
    ],
)
def test_a_faithful_sentence_is_supported_by_the_one_excerpt_that_says_it(judge, claim, quote):
    found = finding(judge, claim, MANUAL)
    assert found.verdict == "supported"
    assert [excerpt.text[: len(quote)] for excerpt in found.excerpts] == [quote]


@pytest.mark.parametrize(("tick", "cross"), ["✅❌", "✓✗"])
def test_a_cross_in_a_table_is_a_denial(judge, tick, cross):
    table = f"| Platform | Supported |\n|---|---|\n| Android | {tick} |\n| Tizen | {cross} |"
    manual = passage(table, heading="Remote start")
    assert finding(judge, "Remote start is supported on Android.", manual).verdict == "supported"
    assert finding(judge, "Remote start is supported on Tizen.", manual).verdict != "supported"
    assert finding(judge, "Remote start is not supported on Tizen.", manual).verdict == "supported"


def test_a_value_in_quotation_marks_has_no_synonyms(judge):
    manual = passage('The output folder of a build is "site" by default, and is emptied each time.')
    said = 'The output folder of a build is "{}" by default, and is emptied each time.'
    assert finding(judge, said.format("site"), manual).verdict == "supported"
    assert finding(judge, said.format("public"), manual).verdict != "supported"


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("The pool holds 64 connections by default.", "The pool holds 8"),
        ("The pool holds 60 connections by default.", "The pool holds 8"),
        ("The pool holds twelve connections by default.", "The pool holds 8"),
        ("The pool does not hold 8 connections by default.", "The pool holds 8"),
        ("Replicas accept writes.", "Replicas do not"),
        ("Client authentication is controlled by `pg_ident.conf`.", "Client authentication"),
        ("Oslo is the capital of Sweden.", "Oslo is"),
        ("In 1989 Plessey bought Siemens.", "In 1989"),
        ("The workers start the scheduler.", "The scheduler"),
        ("The Basic plan has 25 seats.", "| Basic"),
    ],
)
def test_a_changed_sentence_is_contradicted_by_the_original(judge, claim, quote):
    found = finding(judge, claim, MANUAL)
    assert found.verdict == "contradicted"
    assert any(excerpt.text.startswith(quote) for excerpt in found.excerpts)


@pytest.mark.parametrize(
    "claim",
    [
        "Sharding improves throughput considerably.",
        "Idle connections close after 60 minutes.",
        "Call `resize` with `:=` to grow it.",
        "Set `max_conns` to grow the pool.",
        "```python\npool.grow(16)\n```",
    ],
)
def test_an_invention_is_not_supported(judge, claim):
    assert finding(judge, claim, MANUAL).verdict in ("unsupported", "contradicted")


def test_a_sentence_may_join_two_documents(judge):
    found = finding(judge, "Oslo is the capital of Norway, and the scheduler starts the workers.", MANUAL)
    assert (found.verdict, len(found.excerpts)) == ("supported", 2)


def test_the_figure_of_one_setting_is_not_that_of_another(judge):
    evidence = [
        *passage("The default is 4 megabytes.", heading="`work_mem`"),
        *passage("The default is 8 megabytes.", heading="`temp_buffers`"),
    ]
    question = "What is the default of work_mem?"
    verdicts = [
        finding(judge, f"The default of `work_mem` is {size} megabytes.", evidence, question).verdict
        for size in (4, 8)
    ]
    assert verdicts == ["supported", "contradicted"]


def test_a_name_from_the_question_does_not_take_over_a_figure(judge):
    evidence = passage("The default of `temp_buffers` is 8 megabytes.")
    found = finding(judge, "The default of `work_mem` is 8 megabytes.", evidence, "How large is work_mem?")
    assert found.verdict != "supported"


@pytest.mark.parametrize(("relevance", "verdict"), [(4.0, "supported"), (-4.0, "unsupported")])
def test_the_questions_words_pass_only_with_a_passage_that_answers_it(judge, relevance, verdict):
    evidence = passage("`TRUNCATE` is quick on large tables.", relevance=relevance)
    found = finding(judge, "To wipe a table clean, use `TRUNCATE`.", evidence, "How do I wipe a table clean?")
    assert found.verdict == verdict


def test_an_answer_need_not_stand_beside_the_questions_words_in_the_source(judge):
    text = "To use Claude on Google Vertex, follow the guide. Then pass an `AsyncVertex` client."
    claim, question = (
        "To use Claude on Vertex, pass an `AsyncVertex` client.",
        "How do I use Claude on Vertex?",
    )
    assert finding(judge, claim, passage(text, relevance=3.0), question).verdict == "supported"


def test_restating_the_question_is_no_answer(judge):
    evidence = passage("The standard library can recognise the type of images.", relevance=3.0)
    claim, question = (
        "You can resize, crop or rotate images in the standard library.",
        "Can the standard library resize, crop or rotate images?",
    )
    assert finding(judge, claim, evidence, question).verdict == "unsupported"


@pytest.mark.parametrize(
    ("phrase", "verdict"),
    [
        ("8 connections", "supported"),
        ("Vänern.", "supported"),
        ("**Oslo**", "supported"),
        ("The Who", "supported"),
        ("Norway and Sweden", "supported"),
        ("Canberra", "unsupported"),
        ("12", "unsupported"),
    ],
)
def test_a_brief_answer_stands_if_the_evidence_has_it_and_needs_no_checker(phrase, verdict):
    checker = WordChecker()
    assert finding(Judge(checker, WordEmbedder()), phrase, MANUAL).verdict == verdict
    assert checker.pairs == []


def test_a_brief_answer_does_not_stand_on_part_of_its_words(judge):
    assert finding(judge, "Pierre Curie", passage("Marie Curie won twice.")).verdict != "supported"


def test_a_brief_answer_cites_the_mention_that_fits_the_question(judge):
    evidence = passage("Oslo has trams. Oslo is the capital of Norway. Oslo is cold.")
    [cited] = finding(judge, "Oslo", evidence, "What is the capital of Norway?").excerpts
    assert cited.text == "Oslo is the capital of Norway."


@pytest.mark.parametrize(
    "remark",
    [
        "## Getting started",
        "Here are the steps:",
        "Sure!",
        "**Getting started**",
        "I hope this helps!",
        "Unable to answer based on the given passages.",
        "The documentation does not mention the price.",
        "Would you like an example?",
    ],
)
def test_a_remark_that_asserts_nothing_is_left_unchecked(judge, remark):
    assert finding(judge, remark, MANUAL).verdict == "unchecked"


@pytest.mark.parametrize(
    "claim",
    [
        "The passages do not mention the price, but it is 99 euros.",
        "Although the documentation does not say, the price is 99 euros.",
        "Here are the 99 steps:",
    ],
)
def test_a_claim_cannot_hide_behind_a_remark(judge, claim):
    assert finding(judge, claim, MANUAL).verdict in ("unsupported", "contradicted")


def test_other_languages_are_judged_without_the_checker():
    checker, evidence = WordChecker(), passage("Der Pool hält im Normalfall 8 Verbindungen und ist schnell.")
    judge = Judge(checker, WordEmbedder())
    verdicts = [finding(judge, f"Der Pool hält die {n} Verbindungen.", evidence).verdict for n in (8, 9)]
    assert (verdicts, checker.pairs) == (["supported", "unsupported"], [])


@pytest.mark.models
def test_the_checker_catches_an_opposite_that_words_cannot(real_checker):
    evidence = passage("Adding an index makes writes to a large table slower.")
    judge = Judge(real_checker, WordEmbedder())
    assert (
        finding(judge, "Adding an index makes writes to a large table faster.", evidence).verdict
        != "supported"
    )


@pytest.mark.models
def test_a_true_half_does_not_carry_an_invented_one(real_checker):
    claim = "The pool holds 8 connections by default, and encrypts each with a rotating key held offsite."
    assert finding(Judge(real_checker, WordEmbedder()), claim, MANUAL).verdict == "unsupported"


def test_doubts_add_up():
    assert overall_risk([]) == 0
    assert overall_risk([0.5, 0.5]) == 0.75
