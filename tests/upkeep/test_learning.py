import json

import pytest

from tests.agent.pool import GUIDE, QUESTION, RIGHT
from tests.fakes import ScriptedModel
from wellread import NotFound, UsageError, User
from wellread.core.events import Decided

BACKUPS = "When do backups run?"
FILES = {
    "old.md": "Backups run on Sunday.",
    "handbook.md": "# Operations handbook\n\nThe nightly job runs backups at two, and then tidies the logs.",
    "party.md": "The summer party is in June.",
}


def best(library, question=BACKUPS, **how):
    return library.search(question, **how)[0].uri.rpartition("/")[2].partition("#")[0]


def rate(library, name, rating, question=BACKUPS, **more):
    library.feedback(library.ask(question, user=User(name)).id, rating=rating, user=User(name), **more)


@pytest.fixture
def docs(library, folder):
    library.add(root := folder(FILES))
    assert best(library) == "old.md"
    return root


def test_a_preferred_source_leads_for_similar_questions_once_learnt(library, docs):
    rate(library, "ann", 1, prefer=docs / "handbook.md")
    assert best(library) == "old.md"
    library.tend()
    assert [best(library), best(library, "When do the backups run")] == ["handbook.md"] * 2
    assert library.search(BACKUPS)[0].why.unlearned is not None
    assert (best(library, "When is the summer party?"), best(library, mode="hybrid")) == (
        "party.md",
        "old.md",
    )
    assert {each.title for each in library.ask(BACKUPS).citations} == {"Operations handbook"}


@pytest.mark.parametrize(
    "comment", ["", "See the operations handbook.", "Wrong, it is in {docs}/handbook.md."]
)
def test_a_poor_rating_and_its_comment_move_the_ranking(library, docs, comment):
    before = {hit.uri: hit.score for hit in library.search(BACKUPS)}
    rate(library, "ann", 1, comment=comment.format(docs=docs.as_uri()))
    library.tend()
    moves = {hit.uri.rpartition("/")[2][:3]: hit.score - before[hit.uri] for hit in library.search(BACKUPS)}
    assert (moves["old"] < 0, moves["han"] > 0) == (True, bool(comment))


def test_a_lesson_is_rolled_back_and_not_learnt_again(open_library, library, docs):
    rate(library, "ann", 5, "When is the summer party?")
    library.tend()
    rate(library, "ann", 1, prefer=docs / "handbook.md")
    library.tend()
    other = open_library()
    assert best(other) == "handbook.md"
    library.roll_back()
    assert (best(other), [each.status for each in library.lessons()]) == (
        "old.md",
        ["rolled back", "adopted"],
    )
    rate(library, "bob", 5, "When is the summer party?")
    library.tend()
    assert (best(other), library.lessons()[0].ratings) == ("old.md", 2)


def test_with_no_lesson_there_is_nothing_to_roll_back(library):
    with pytest.raises(NotFound, match="nothing to roll back"):
        library.roll_back()


def test_one_user_cannot_swamp_the_rest(library, docs):
    for name in ("ann", "bob"):
        rate(library, name, 5)
    for n in range(20):
        rate(library, "mal", 1, BACKUPS + "?" * n, prefer=docs / "party.md")
    library.tend()
    assert (best(library), library.lessons()[0].harmed) == ("old.md", 0)


def test_many_users_outweigh_one(library, docs):
    rate(library, "mal", 5)
    for name in ("ann", "bob", "cy"):
        rate(library, name, 1, prefer=docs / "handbook.md")
    library.tend()
    assert best(library) == "handbook.md"


def test_what_would_harm_an_answer_that_was_liked_is_withheld(library, docs):
    rate(library, "ann", 5)
    rate(library, "bob", 1, prefer=docs / "party.md")
    library.tend()
    [lesson] = library.lessons()
    assert (best(library), lesson.harmed, lesson.withheld > 0) == ("old.md", 0, True)


def test_a_poor_rating_alone_buries_no_clear_winner_and_hardly_moves_another_question(library, docs):
    rate(library, "ann", 1, party := "When is the summer party?")
    library.tend()
    same, other = (library.search(each)[0] for each in (party, "When is the big summer party?"))
    assert same.why.unlearned - same.score > 3 * (other.why.unlearned - other.score) > 0
    assert "June" in library.ask(party).text


def test_a_preference_shows_nobody_what_they_may_not_see(library, docs, folder):
    library.add(private := folder({"secret.md": "The code is 4417."}, "private"), groups="staff")
    with pytest.raises(NotFound, match="has nothing at"):
        rate(library, "ann", 1, prefer=private)
    library.feedback(library.ask(BACKUPS).id, rating=1, prefer=private)
    library.tend()
    assert best(library) == "secret.md"
    assert not any("4417" in hit.text for hit in library.search(BACKUPS, user=User("ann")))
    assert not any("4417" in hit.text for hit in library.search(BACKUPS, sources=docs))


def test_a_question_that_the_usual_model_answered_poorly_goes_to_the_strong_one(open_library, folder):
    library = open_library(ScriptedModel(RIGHT), strong=ScriptedModel(RIGHT, name="big"), critique="never")
    library.add(folder({"pool.md": GUIDE}))
    first = library.ask(QUESTION)
    library.feedback(first.id, rating=1)
    library.tend()
    assert (first.model, library.ask(QUESTION).model) == ("scripted", "big")


def test_a_strategy_that_was_rated_better_is_chosen(open_library, folder):
    plan = json.dumps({"steps": [{"tool": "search", "arguments": {"query": QUESTION}}]})
    library = open_library(ScriptedModel(RIGHT, plan, RIGHT))
    library.add(folder({"pool.md": GUIDE}))
    library.feedback(library.ask(QUESTION).id, rating=2)
    library.feedback(library.ask(QUESTION, strategy="plan").id, rating=5)
    library.tend()
    library.ask(QUESTION)
    assert [e.choice for e in library.trace() if isinstance(e, Decided) and e.about == "strategy"] == ["plan"]


@pytest.mark.parametrize("rating", [0, 6, 2.5, True, "5"])
def test_a_rating_is_a_whole_number_from_one_to_five(library, docs, rating):
    with pytest.raises(UsageError, match="from 1 to 5"):
        rate(library, "ann", rating)
