import uuid
from dataclasses import replace

import pytest

from wellread import NotFound, UsageError, User
from wellread.core.answers import Answer, Usage
from wellread.core.events import Finished, ModelFinished, ModelStarted, Started, Understood, Wrote
from wellread.core.progress import ignore
from wellread.core.users import OWNER
from wellread.store import sessions
from wellread.store.recorder import Recorder

pytestmark = pytest.mark.backends

CLERK = User("clerk", "hr")
MOVED = User("clerk")


@pytest.fixture
def catalog(open_catalog):
    return open_catalog()


@pytest.fixture
def secret(library, folder):
    """The session "s" opens with an answer from this source."""
    source = folder({"gate.md": "The gate code is xyzzy."}, "secret")
    library.add(source, groups="hr")
    assert "xyzzy" in library.ask("What is the gate code?", session="s", user=CLERK).text
    return source


def start(catalog, question, user=OWNER, session="s", run=None):
    run = run or uuid.uuid4().hex
    recorder = Recorder(catalog, run, user, ignore)
    recorder.record(Started(run, session, question))
    return run, recorder


def finished(run, **fields):
    answer = Answer(run, "s", "answered", "Yes.", (), (), 0.0, False, "none", (), Usage(0, 0, 0, 0.0))
    return Finished(replace(answer, **fields))


def store(catalog, question, *events, **whose):
    run, recorder = start(catalog, question, **whose)
    for event in (*events, finished(run)):
        recorder.record(event)
    return run


def history(catalog, user=OWNER, before="next"):
    with catalog.read() as db:
        return sessions.history(db, "s", user, before)


def files_with(word, library):
    return [path.name for path in library.home.rglob("*") if path.is_file() and word in path.read_bytes()]


def test_history_is_the_users_own_finished_turns_before_the_run(catalog):
    store(catalog, "Is it on?", Understood("Is logging on?"))
    store(catalog, "Another's?", user=CLERK)
    store(catalog, "Elsewhere?", session="t")
    start(catalog, "Unfinished?")
    current, _ = start(catalog, "Now?")
    store(catalog, "Later?")
    [turn] = history(catalog, before=current).turns
    assert (turn.question, turn.understood, turn.answer.text) == ("Is it on?", "Is logging on?", "Yes.")


def test_history_starts_from_the_latest_summary(catalog):
    for n in range(8):
        store(catalog, f"Q{n}", Understood(f"Q{n}", *{3: ("older", 1), 5: ("newer", 4)}.get(n, ())))
    found = history(catalog)
    assert (found.summary, found.summarised) == ("newer", 4)
    assert [turn.question for turn in found.turns] == ["Q4", "Q5", "Q6", "Q7"]


BORROWING = [
    Understood("Is xyzzy safe?"),
    Understood("Is it safe?", "the code xyzzy", 1),
    ModelFinished("m", 1, 1, 1, purpose="follow_up", reply="Xyzzy is safe."),
]


@pytest.mark.parametrize("event", BORROWING)
def test_removing_a_source_takes_its_words_out_of_later_turns(library, catalog, secret, event):
    store(catalog, "Is it safe?", event, user=CLERK)
    library.remove(secret)
    assert files_with(b"yzzy", library) == []
    assert [turn.understood for turn in history(catalog, CLERK).turns] == ["Is it safe?"]


@pytest.mark.parametrize("event", BORROWING)
def test_losing_access_hides_later_turns_that_took_words_from_it(library, catalog, secret, event):
    borrowing = store(catalog, "Is it safe?", event, user=CLERK)
    own_words = store(catalog, "Who set it?", Understood("Who set the gate code?"), user=CLERK)
    assert event in library.trace(borrowing, user=CLERK)
    with pytest.raises(NotFound):
        library.trace(borrowing, user=MOVED)
    found = history(catalog, MOVED)
    assert ([turn.id for turn in found.turns], found.summary) == ([own_words], "")
    assert [session.answers for session in library.sessions(user=MOVED)] == [(own_words,)]


def test_a_rewrite_in_progress_does_not_write_a_removed_source_back(library, catalog, secret):
    _, recorder = start(catalog, "Is it safe?", CLERK)
    library.remove(secret)
    recorder.record(Understood("Is xyzzy safe?"))
    recorder.flush()
    assert files_with(b"xyzzy", library) == []


def test_an_answer_that_cites_without_searching_is_as_restricted_as_its_source(library, catalog, secret):
    citations = history(catalog, CLERK).turns[0].answer.citations
    run, recorder = start(catalog, "Shorter", CLERK)
    recorder.record(finished(run, citations=citations))
    assert (len(history(catalog, CLERK).turns), history(catalog, MOVED).turns) == (2, ())


def test_a_stopped_run_keeps_its_trace_but_not_half_an_answer(library, catalog):
    run, recorder = start(catalog, "Why?")
    for event in (ModelStarted("m"), Wrote("Because"), ModelFinished("m", 1, 1, 1, error="It hung up.")):
        recorder.record(event)
    recorder.flush()
    recorder.flush()
    assert [event.type for event in library.trace()] == ["started", "model_started", "model_finished"]
    answer = library.resume(run)
    assert "".join(event.text for event in library.trace() if isinstance(event, Wrote)) == answer.text


def test_a_trace_is_found_by_the_start_of_its_id(library, catalog):
    with pytest.raises(NotFound, match="ask a question first"):
        library.trace()
    for run in ("abc1", "abd2"):
        store(catalog, "Why?", run=run)
    store(catalog, "Why?", run="xyz3", user=CLERK)
    assert [library.trace(prefix)[0].id for prefix in ("abc", None, "x")] == ["abc1", "abd2", "xyz3"]
    with pytest.raises(UsageError, match="more of the id"):
        library.trace("ab")
    for prefix in ("%", "abc"):
        with pytest.raises(NotFound):
            library.trace(prefix, user=CLERK)


def test_sessions_are_listed_with_the_latest_first(library, catalog):
    first, other, last = (store(catalog, f"Q{n}", session=name) for n, name in enumerate("sts"))
    listed = [(session.id, session.question, session.answers) for session in library.sessions()]
    assert listed == [("s", "Q0", (first, last)), ("t", "Q1", (other,))]
