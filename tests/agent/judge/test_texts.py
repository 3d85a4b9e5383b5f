import pytest

from wellread import NotFound, UsageError, User

GUIDE = "# Pool\n\nThe pool holds 8 connections by default. Idle connections close after 60 seconds."


@pytest.fixture
def library(open_library):
    return open_library(checker="none")


def test_given_evidence_is_cited_by_its_place_in_the_list(library):
    text = "Here is what I found:\n\n- The pool holds 8 connections [7].\n\nI hope this helps!"
    judgement = library.check(text, evidence=iter(["Bread needs flour.", GUIDE]))
    assert [claim.verdict for claim in judgement.claims] == ["unchecked", "supported", "unchecked"]
    [citation] = judgement.citations
    assert (citation.uri, citation.quote) == ("evidence:2", "The pool holds 8 connections by default.")
    assert judgement.supported


def test_one_wrong_sentence_fails_the_text_and_raises_its_risk(library):
    right = library.check("The pool holds 8 connections.", evidence=GUIDE)
    wrong = library.check("The pool holds 8 connections. They close after 5 seconds.", evidence=GUIDE)
    assert (right.supported, wrong.supported) == (True, False)
    assert right.risk < 0.2 < 0.8 < wrong.risk


def test_a_text_that_ends_in_an_open_code_span_loses_no_sentence(library):
    assert len(library.check("The pool holds 8 connections. It has a ` mark.", evidence=[GUIDE]).claims) == 2


def test_text_that_runs_on_without_a_full_stop_is_judged_to_its_end(library):
    transcript = "and the pool holds 8 connections by default " * 40
    assert library.check(transcript, evidence=[transcript]).supported
    assert not library.check(f"{transcript} and 9 more", evidence=[transcript]).supported


def test_a_table_is_judged_row_by_row(library):
    table = "| Plan | Seats |\n|---|---|\n| Basic | 5 |\n| Team | {} |"
    right, wrong = (library.check(table.format(seats), evidence=[table.format(25)]) for seats in (25, 5))
    assert [right.claims[0].verdict, wrong.claims[0].verdict] == ["supported", "contradicted"]
    assert wrong.citations[0].quote == "| Team | 25 |"


def test_without_evidence_each_claim_is_searched_for(library, folder):
    library.add(folder({"pool.md": GUIDE, "bread.md": "Bread needs flour and water."}))
    judgement = library.check("Bread needs flour and water. The pool holds 9 connections by default.")
    assert [claim.verdict for claim in judgement.claims] == ["supported", "contradicted"]
    assert [citation.title for citation in judgement.citations][1] == "Pool"


def test_a_user_cannot_check_against_what_they_may_not_read(library, folder):
    library.add(folder({"pool.md": GUIDE}), groups="staff")
    library.add(folder({"bread.md": "Bread needs flour."}, "open"))
    claim = "The pool holds 8 connections by default."
    assert library.check(claim, user=User("member", frozenset({"staff"}))).supported
    refused = library.check(claim, user=User("guest"))
    assert (refused.supported, refused.citations) == (False, ())


def test_an_empty_library_says_to_add_a_source(library):
    with pytest.raises(NotFound, match="add a source"):
        library.check("The pool holds 8 connections.")


@pytest.mark.parametrize(
    ("text", "evidence"), [(" \n", [GUIDE]), (None, [GUIDE]), ("A claim.", [1]), ("A claim.", 1)]
)
def test_what_is_not_text_is_refused(library, text, evidence):
    with pytest.raises(UsageError):
        library.check(text, evidence=evidence)
