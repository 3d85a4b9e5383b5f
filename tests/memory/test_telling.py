import pytest

from wellread import Memory
from wellread.memory.merging import bearing_on
from wellread.memory.telling import Told, correction_in, plainly, told_in


@pytest.mark.parametrize(
    ("kind", "messages"),
    {
        "fact": [
            "Remember that our staging server is called kestrel.",
            "Please remember: I am on the night shift",
            "I use PostgreSQL 15.",
            "My name is Ada",
            "Actually, we run Debian.",
        ],
        "preference": [
            "I prefer short answers.",
            "From now on, use metric units",
            "Always answer in French.",
        ],
        "correction": [
            "No, the port is 9090.",
            "That's wrong. It holds 16 now.",
            "Actually it's on Tuesdays",
        ],
        None: [
            "Remember me cookie lifetime",
            "Remember what I asked yesterday?",
            "I use Docker and get a timeout",
            "I use Windows. Which installer is right?",
            "I run out of memory when I add a PDF",
            "I am a bit confused about how retries work",
            "My build is failing",
            "No, I meant the admin port",
            "No, the other one",
            "No, that doesn't help",
            "Actually, what about backups",
            "no such file or directory",
            "Note taking in the app",
        ],
    }.items(),
)
def test_what_a_message_tells(kind, messages):
    told = {message: told_in(message, "Which port?") for message in messages}
    assert {message: its and its.kind for message, its in told.items()} == dict.fromkeys(messages, kind)


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("The port is actually 9090.", "The port is actually 9090."),
        ("Wrong: it should be 9090", "it should be 9090"),
        ("The admin page is on port 9090", "The admin page is on port 9090"),
        ("The right answer is 9090", "The right answer is 9090"),
        ("That is outdated, all refunds take 30 days now", "all refunds take 30 days now"),
        ("wrong", None),
        ("This is useless", None),
        ("The answer is too long", None),
        ("It is wrong", None),
        ("See page 12 of the manual", None),
        ("It does not say how", None),
        ("That page is from 2019.", None),
        ("It was slow", None),
        ("The formatting is ugly", None),
        ("1 star", None),
    ],
)
def test_a_comment_corrects_only_if_it_says_what_is_so(comment, expected):
    told = correction_in(comment, "Which port?")
    assert (told and told.text) == expected


@pytest.mark.parametrize(
    ("old", "new", "bearing"),
    [
        ("I use PostgreSQL 15", "we use postgresql 15.", "repeats"),
        ("I use PostgreSQL 15", "I use PostgreSQL", "repeats"),
        ("I use PostgreSQL", "I use PostgreSQL 15 on Debian", "extends"),
        ("I use PostgreSQL 14", "I use PostgreSQL 15", "replaces"),
        ("I use Docker", "I no longer use Docker", "replaces"),
        ("My manager is Ada", "My manager is now Grace", "replaces"),
        ("I live in Leeds", "I live in York", "replaces"),
        ("I prefer short answers", "I prefer detailed answers", "replaces"),
        ("Always answer in French", "Always answer in German", "replaces"),
        ("I prefer Python to Go", "I prefer Go to Python", "replaces"),
        ("Our server is kestrel", "Our server is falcon", "replaces"),
        ("Our server is kestrel", "Our server is down", None),
        ("My daughter is 7", "My daughter is vegetarian", None),
        ("I use Docker", "I use Python", None),
        ("My manager is Ada", "My dentist is Ada", None),
        ("Room 12 has a projector", "Room 14 has a projector", None),
        ("The printer is on the second floor", "The printer is out of toner", None),
        ("I prefer short answers", "I prefer metric units", None),
    ],
)
def test_how_a_new_memory_bears_on_an_old_one(old, new, bearing):
    assert bearing_on(plainly(new), Memory(1, plainly(old).kind, old, "", None)) == bearing


def test_a_correction_needs_its_question_unless_it_stands_alone():
    assert told_in("No, the pool holds 12 connections.").kind == "correction"
    assert told_in("No, it is 12.") is told_in("No, Anna Berg.", "Which port?") is None
    assert told_in("No, Anna Berg.", "Who leads the team?").text == "Anna Berg."


def test_a_correction_replaces_only_one_of_the_same_question():
    old = Memory(1, "correction", "It is 9090", "Which port does the admin page use?", None)
    assert (
        bearing_on(Told("correction", "It is 7070", "which port does the admin page use"), old) == "replaces"
    )
    assert bearing_on(Told("correction", "It is 7070", "Which port does the metrics page use?"), old) is None
