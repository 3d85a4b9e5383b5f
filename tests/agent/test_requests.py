"""Questions as people put them: with a story, their own names, or a form for the reply."""

import pytest

from tests.agent.pool import QUESTION
from tests.agent.traces import queries
from wellread.agent.commissions import matter_of
from wellread.agent.parts import is_one_matter
from wellread.agent.planners.signs import amounts_in
from wellread.agent.stories import is_their_own


@pytest.mark.parametrize(
    ("request_", "matter"),
    [
        ("Write a short note to the team on rotating keys.", "rotating keys."),
        ("Could you draft an FAQ entry about refunds?", "refunds?"),
        ("quick example of a nested query", "a nested query"),
        ("Explain savepoints to a beginner, in plain English.", "savepoints."),
        ("I need a checklist for upgrading, five items max.", "upgrading."),
        ("write a message to the log", None),
        ("How do I write a summary of each run?", None),
        ("Is there a discount for students?", None),
        ("Give me an example of", None),
        ("Give me a refund policy summary for Germany", "refund policy Germany"),
        ("Show me the installation guide for Windows", None),
        ("I need a random sample of rows", None),
        ("Create a basic auth middleware", None),
        ("Explain the leave policy for interns", None),
        ("Explain how to write to a non-blocking socket", None),
    ],
)
def test_the_matter_of_a_request_is_without_its_form(request_, matter):
    assert matter_of(request_) == (matter or request_)


@pytest.mark.parametrize(
    ("name", "request_", "expected"),
    [
        ("orders_2024", "How do I index our `orders_2024` table?", True),
        ("email_outbox", "I have six workers polling email_outbox. How do they skip locked rows?", True),
        ("retry_count", "UnboundLocalError: cannot access local variable 'retry_count'", True),
        ("OrderService", "How do I mock my `OrderService`?", True),
        ("max_foo", "Is there a setting called max_foo?", False),
        ("max_foo", "What is our max_foo?", False),
        ("max_foo", "I need max_foo. What is its default?", False),
        ("max_conns", "What does max_conns do?", False),
        ("max_conns", "I set max_conns to 10 and nothing changed. Why?", False),
        ("row_ttl", "We want the row_ttl option. What units does it take?", False),
        ("Kubernetes", "How do I deploy to our Kubernetes cluster?", False),
    ],
)
def test_whose_name_it_is(name, request_, expected):
    assert is_their_own(name, request_) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("How many frames does a session keep in its history, and how do I change it?", True),
        ("What happens if a folder has a README and an index page? Do readers see both?", True),
        ("What happens if a tool raises an error? Which port does the server use?", False),
        ("How do I rotate API signing keys? How long does it take to get a refund?", False),
        ("What is a pool, and how do I resize it?", False),
        ("How many connections does the default pool hold? Who founded Acme?", False),
    ],
)
def test_whether_later_questions_go_on_with_the_first(text, expected):
    assert is_one_matter(text) is expected


def test_a_commission_is_searched_for_by_its_matter(asking):
    library = asking()
    answer = library.ask("Write a short note to the team on how many connections the pool holds.")
    assert "8 connections" in answer.text
    assert queries(library)[0] == "how many connections the pool holds."


def test_a_name_of_the_users_own_is_no_reason_to_decline(asking):
    library = asking()
    answer = library.ask("How many connections does our `billing_db` pool hold?")
    assert answer.status == "answered"
    assert "billing_db" not in answer.text
    assert library.ask(f"I set max_conns. {QUESTION}").status == "unknown"


def test_questions_on_one_matter_are_searched_for_together(asking):
    library, question = (
        asking(),
        "How many connections does the pool hold by default, and how do I change it?",
    )
    assert "8 connections" in library.ask(question).text
    assert queries(library)[0] == question


@pytest.mark.parametrize(
    ("request_", "amounts"),
    [("Why does rows[0].cells[1][2] = x fail?", 0), ("Add 12 and 30", 2), ("The mean of [4, 8]", 2)],
)
def test_a_subscript_is_no_figure_to_do_a_sum_with(request_, amounts):
    assert amounts_in(request_) == amounts
