import pytest

from tests.fakes import ScriptedModel
from wellread import Hop, User

QUESTION = "Where was the designer of the Harbour Bridge born?"
DISTRACTORS = {
    f"d{n}.md": f"# Crossing {n}\n\nThe designer of this harbour bridge, number {n}, was born long ago."
    for n in range(12)
} | {f"f{n}.md": f"# Filler {n}\n\nOats and barley, field {n}." for n in range(40)}
BRIDGE = {"bridge.md": "# Harbour Bridge\n\nThe designer of the Harbour Bridge was Ottilie Vandermeer."}
PERSON = {"ov.md": "# Ottilie Vandermeer (engineer)\n\nShe was born in a village of millers."}


def titles(hits):
    return [hit.title for hit in hits]


def test_a_mention_leads_to_the_definition_and_the_hit_says_so(open_library, folder):
    docs = folder(DISTRACTORS | BRIDGE | PERSON)
    open_library().add(docs)
    assert "Ottilie Vandermeer (engineer)" not in titles(open_library(hops=0).search(QUESTION))
    first, second = open_library().search(QUESTION, k=2)
    assert (first.title, first.why.defines, first.why.path) == ("Harbour Bridge", "Harbour Bridge", ())
    assert first.why.keyword > 0 and first.why.vector > 0 and first.why.reranker is not None
    assert second.title == "Ottilie Vandermeer (engineer)"
    assert second.why.path == (Hop(first.uri, "Harbour Bridge", "mention", "Ottilie Vandermeer"),)
    assert second.score < first.score


def test_a_shared_rare_name_leads_on(library, folder):
    notes = {"notes.md": "# Parish notes\n\nOttilie Vandermeer was born in a village of millers."}
    library.add(folder(DISTRACTORS | BRIDGE | notes))
    [hit] = [hit for hit in library.search(QUESTION, k=20) if hit.title == "Parish notes"]
    assert [(hop.kind, hop.name) for hop in hit.why.path] == [("co-occurrence", "Ottilie Vandermeer")]


def test_a_link_leads_to_its_section(library, folder):
    files = {
        "bridge.md": "# Harbour Bridge\n\nThe Harbour Bridge is by [our designer](staff/all.md#the-second).",
        "staff/all.md": "# Staff\n\n## The first\n\nBorn inland.\n\n## The second\n\nBorn at sea.",
    }
    library.add(folder(DISTRACTORS | files))
    [hit] = [hit for hit in library.search(QUESTION, k=20) if hit.why.path and hit.title == "Staff"]
    assert hit.uri.endswith("all.md#the-second")
    assert (hit.why.path[0].kind, hit.why.path[0].name) == ("link", "our designer")


def test_an_edge_appears_when_its_far_end_does_and_goes_with_it(library, folder):
    def reached():
        return any(hit.why.path and "Ottilie" in hit.title for hit in library.search(QUESTION))

    library.add(folder(DISTRACTORS | BRIDGE))
    assert not reached()
    library.add(people := folder(PERSON, "people"))
    assert reached()
    library.remove(people)
    assert not reached()


@pytest.mark.parametrize("confined", [{"user": User("guest")}, {"paths": "docs"}])
def test_a_hop_stays_within_what_may_be_searched(library, folder, confined):
    library.add(folder(DISTRACTORS | BRIDGE))
    library.add(folder(PERSON, "people"), groups="hr")
    assert any("Ottilie" in title for title in titles(library.search(QUESTION)))
    assert not any("Ottilie" in title for title in titles(library.search(QUESTION, k=60, **confined)))


def test_hops_leave_a_question_that_one_passage_answers_as_it_was(open_library, folder):
    open_library().add(folder(DISTRACTORS | BRIDGE | PERSON))
    question = "oats and barley in field 7"
    assert open_library().search(question) == open_library(hops=0).search(question)


def test_an_answer_may_quote_what_a_hop_reached(open_library, folder):
    model = ScriptedModel("She was born in a village of millers.")
    library = open_library(chat=model)
    library.add(
        folder({name: text for name, text in DISTRACTORS.items() if name[0] == "f"} | BRIDGE | PERSON)
    )
    answer = library.ask(QUESTION)
    assert [citation.title for citation in answer.citations] == ["Ottilie Vandermeer (engineer)"]
