import pytest

from tests.agent.pool import GUIDE, QUESTION, RIGHT
from tests.crawl.website import page
from tests.fakes import ScriptedModel
from tests.web.engine import search_engine
from wellread import NotFound, User

REFUNDS = "How many days do refunds take?"
ANSWER = "Refunds take 14 days."
FILLERS = {f"p{n}": f"Chapter {n} is about gardening." for n in range(40)}


def summary(library, **who):
    return [(gap.closed, [each.reason for each in gap.questions]) for gap in library.gaps(**who)]


def test_shortfalls_are_grouped_into_topics(open_library, folder):
    library = open_library(ScriptedModel(RIGHT, f"{RIGHT} It was built on Mars in 1802."))
    library.add(folder({"pool.md": GUIDE}))
    library.feedback(library.ask(QUESTION).id, rating=2)
    library.ask(QUESTION, strategy="plain")
    for question in (
        "Hello",
        "Tell me a joke",
        REFUNDS,
        "Do refunds take days or weeks?",
        "How many refunds take days?",
    ):
        library.ask(question)
    assert summary(library) == [(False, ["unanswered"] * 3), (False, ["badly rated", "unsupported"])]
    assert "refunds" in library.gaps()[0].topic


@pytest.mark.parametrize("limit", [{"max_pages": 3}, {"max_depth": 1}])
def test_a_question_on_an_uncrawled_page_is_answered_after_tend(library, site, publish, limit):
    publish(**FILLERS, billing=page("Billing is monthly.", '<nav><a href="/x9">Refunds</a></nav>', "/x8"))
    publish(linked=False, x9=ANSWER, x8="Invoices are sent by post.")
    held = library.add(site.url, **limit).added
    assert library.ask(REFUNDS).status == "unknown"
    if "max_pages" in limit:
        publish(linked=True)
        site.pages["/"] = page(
            "Welcome.", *(f"/{name}" for name in FILLERS), '<a href="/billing">Billing and refunds</a>'
        )

    [goal] = library.tend()
    [gap] = library.gaps()
    assert (goal.kind, gap.closed, library.status().documents) == ("fill", True, held + 1)
    assert ANSWER in library.resume(gap.questions[0].closed_by).text
    assert ANSWER in library.ask(REFUNDS).text
    assert len(library.sessions()) == 2

    publish(linked=False, x9="Refunds take 30 days.")
    assert (library.refresh().removed, "30 days" in library.ask(REFUNDS).text) == (0, True)
    del site.pages["/x9"]
    assert library.refresh().removed == 1


def test_a_page_that_is_new_since_the_crawl_is_found(library, site, publish):
    publish(a="Gardening.")
    library.add(site.url)
    library.ask(REFUNDS)
    publish(b=ANSWER)
    library.tend()
    assert summary(library) == [(True, ["unanswered"])]


def test_a_file_beyond_a_folders_limit_is_found(library, folder):
    library.add(folder({"a.md": "Gardening.", "b.md": "More gardening.", "c.md": ANSWER}), max_pages=1)
    library.ask(REFUNDS)
    library.tend()
    library.refresh()
    assert (ANSWER in library.ask(REFUNDS).text, library.status().documents) == (True, 2)


def test_nothing_is_read_that_the_user_ruled_out(library, site):
    site.pages = {
        "/robots.txt": "User-agent: *\nDisallow: /docs/private",
        "/docs/": page("Welcome.", "/docs/a", "/docs/old/refunds", "/docs/private/refunds", "/blog/refunds"),
        "/docs/a": page("Gardening."),
    } | dict.fromkeys(["/docs/old/refunds", "/docs/private/refunds", "/blog/refunds"], page(ANSWER))
    library.add(f"{site.url}/docs/", max_pages=1, exclude="old/**")
    library.ask(REFUNDS)
    [goal] = library.tend()
    assert (goal.reflection, "/docs/a" in site.paths) == ("The gap is still open.", True)
    assert [path for path in site.paths if "refunds" in path] == []


def test_an_open_gap_is_tried_ever_more_seldom_and_at_once_when_the_library_changes(library, folder, clock):
    library.add(folder({"pool.md": GUIDE}))
    library.ask(REFUNDS)
    days = []
    for day in range(5):
        days += [day for goal in library.tend() if goal.kind == "fill"]
        clock.wait(1, seconds=1)
    assert days == [0, 1, 3]
    library.add(folder({"refunds.md": ANSWER}, "more"))
    library.tend()
    assert summary(library) == [(True, ["unanswered"])]


def test_the_web_fills_a_gap_only_if_it_is_on(open_library, library, folder, clock):
    library.add(folder({"pool.md": GUIDE}))
    library.ask(REFUNDS)
    with search_engine([{"path": "refunds", "title": "Refunds", "text": ANSWER}]) as web:
        library.tend()
        assert summary(library) == [(False, ["unanswered"])]
        clock.wait(2)
        [goal] = open_library(web_search=web.url, web_allow=web.host).tend()
    assert ("closed from the web" in goal.reflection, library.status().documents) == (True, 1)


def test_a_badly_rated_answer_is_not_closed_by_giving_it_again(library, folder):
    library.add(folder({"pool.md": GUIDE}))
    answer = library.ask(QUESTION)
    library.feedback(answer.id, rating=1)
    library.tend()
    assert summary(library) == [(False, ["badly rated"])]
    library.feedback(answer.id, rating=4)
    assert summary(library) == []


def test_a_gap_is_its_askers_own_and_is_not_closed_by_what_they_may_not_see(library, folder):
    library.add(folder({"pool.md": GUIDE}))
    library.add(folder({"refunds.md": ANSWER}, "private"), groups="staff")
    asked = library.ask(REFUNDS, user=User("ann"))
    library.tend()
    assert (summary(library, user=User("ann")), summary(library, user=User("bob"))) == (
        [(False, ["unanswered"])],
        [],
    )
    with pytest.raises(NotFound):
        library.feedback(asked.id, rating=1, user=User("bob"))
