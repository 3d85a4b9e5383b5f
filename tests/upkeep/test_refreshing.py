import shutil

import pytest

from tests.crawl.website import Answer, page, redirect
from tests.fakes import ScriptedModel
from wellread import NotFound, SourceError, User

PAGES = {
    name: f"The {name} service listens on port {n}."
    for n, name in enumerate(["ant", "bee", "cat", "dog", "eel", "fox"], 8001)
}


def asked(site):
    return sorted(path for path in site.paths if path[1:] in ("", *PAGES, "new"))


def counts(report):
    return report.added, report.updated, report.removed, report.unchanged


def kinds(goals):
    return [(goal.kind, goal.status) for goal in goals]


@pytest.fixture
def crawled(library, site, publish, clock):
    publish(**PAGES)
    library.add(site.url)
    site.requests.clear()
    return library


def test_refresh_reports_what_changed_and_embeds_only_new_text(library, folder, embedder):
    docs = folder(
        {"a.md": "# A\n\nOne.\n\n## Two\n\nTwo.\n\n## Three\n\nThree.", "b.md": "Bee.", "c.md": "Sea."}
    )
    library.add(docs)
    assert library.changes() == []
    folder({"a.md": "# A\n\nOne.\n\n## Two\n\nDeux.\n\n## Four\n\nFour.", "d.md": "Dee."})
    (docs / "b.md").unlink()
    embedder.embedded.clear()

    assert counts(library.refresh()) == (1, 1, 1, 1)
    assert sorted(text.rpartition("\n")[2] for text in embedder.embedded) == ["Dee.", "Deux.", "Four."]
    changes = {each.uri.rpartition("/")[2]: each for each in library.changes()}
    assert {name: each.kind for name, each in changes.items()} == {
        "a.md": "changed",
        "b.md": "removed",
        "d.md": "added",
    }
    sections = [(each.heading, each.kind) for each in changes["a.md"].sections]
    assert sections == [("Two", "changed"), ("Four", "added"), ("Three", "removed")]
    assert not any(
        "Bee" in hit.text for mode in ("keyword", "vector") for hit in library.search("Bee", mode=mode)
    )


def test_refresh_keeps_the_options_and_groups_that_a_source_was_added_with(library, folder):
    library.add(folder({"a.md": "One.", "b.txt": "Two."}), include="*.md", groups="staff")
    folder({"c.md": "Three.", "d.txt": "Four."})
    assert counts(library.refresh()) == (1, 0, 0, 1)
    assert library.status().sources[0].groups == ("staff",)


def test_refresh_names_only_sources_that_are_there(library, tmp_path):
    assert counts(library.refresh()) == (0, 0, 0, 0)
    with pytest.raises(NotFound, match="not a source"):
        library.refresh(tmp_path)


def test_changes_are_chosen_by_source_date_and_group(library, folder, clock):
    one, two = folder({"a.md": "One.", "z.md": "Zed."}, "one"), folder({"b.md": "Two."}, "two")
    library.add(one, groups="staff")
    library.add(two)
    (one / "z.md").unlink()
    folder({"b.md": "Deux."}, "two")
    library.refresh()
    assert [each.kind for each in library.changes(sources=one)] == ["removed"]
    assert [each.kind for each in library.changes(user=User("guest"))] == ["changed"]
    clock.wait(31)
    assert (len(library.changes()), len(library.changes(since="2020-01-01"))) == (0, 2)
    library.remove(one)
    assert len(library.changes(since="2020-01-01")) == 1


def test_an_unchanged_site_costs_conditional_requests_and_no_embedding(crawled, site):
    report = crawled.refresh()
    assert (counts(report), report.embedded, len(asked(site))) == ((0, 0, 0, 7), 0, 7)
    assert all(site.headers_of(path)["If-None-Match"] for path in asked(site))


def test_a_source_is_due_after_seven_days_and_ask_says_so(crawled, site, publish, clock):
    publish(ant="The ant service listens on port 9001.")
    clock.wait(6)
    assert (crawled.tend(), site.paths) == ([], [])
    clock.wait(2)
    [overdue] = crawled.ask("Which port does the ant service listen on?").overdue
    assert overdue.uri == f"{site.url}/"
    assert kinds(crawled.tend()) == [("refresh", "done")]
    answer = crawled.ask("Which port does the ant service listen on?")
    assert ("9001" in answer.text, answer.overdue) == (True, ())


def test_a_page_that_changes_is_asked_for_more_often_than_one_that_does_not(crawled, site, publish, clock):
    seen = []
    for day in range(60):
        clock.wait(1)
        publish(ant=f"The ant service listens on port {day}.")
        crawled.tend()
        seen += asked(site)
    assert seen.count("/ant") > 15
    assert 2 <= seen.count("/bee") <= 4


def test_use_and_poor_ratings_bring_a_source_forward(library, folder, clock):
    library.add(folder({"a.md": PAGES["ant"]}))

    def days_left():
        return round((library.status().sources[0].due_at - clock()).total_seconds() / 86400, 1)

    assert days_left() == 7
    answers = [library.ask("Which port does the ant service listen on?") for _ in range(10)]
    library.tend()
    assert days_left() == 5
    library.feedback(answers[0].id, rating=1)
    assert days_left() < 1.5


def test_answers_that_check_worse_bring_a_source_forward(open_library, folder, clock):
    library = open_library(ScriptedModel(f"{PAGES['ant']} It was built on Mars in 1802."))
    library.add(folder({"a.md": PAGES["ant"]}))
    for _ in range(3):
        assert library.ask("Which port does the ant service listen on?", strategy="plain").risk > 0.5
    library.tend()
    assert (library.status().sources[0].due_at - clock()).days < 2


@pytest.mark.parametrize(
    "outage", [Answer(status=503), Answer(status=404), None, page("Back soon."), redirect("/down")], ids=str
)
@pytest.mark.parametrize("days", [2, 8], ids=["some pages", "whole"])
def test_an_outage_removes_nothing(crawled, site, clock, outage, days):
    for name in ("ant", "bee"):  # which brings their pages forward
        crawled.feedback(crawled.ask(f"Which port does the {name} service listen on?").id, rating=1)
    pages, site.pages, site.otherwise = site.pages, {"/down": page("Back soon.")}, outage
    clock.wait(days)
    assert ("refresh", "open") in kinds(crawled.tend())
    assert crawled.status().state == "ERROR"
    assert all(text in crawled.show(f"{site.url}/{name}").markdown for name, text in PAGES.items())
    with pytest.raises(SourceError):
        crawled.refresh()
    assert all(text in crawled.show(f"{site.url}/{name}").markdown for name, text in PAGES.items())

    site.pages, site.otherwise = pages, Answer(status=404)
    clock.wait(hours=1)
    crawled.tend()
    assert (crawled.status().state, crawled.status().documents) == ("IDLE", 7)


def test_pages_that_now_lead_to_a_login_are_kept(crawled, site):
    site.pages["/docs/login"] = page("Please sign in.")
    for name in PAGES:
        site.pages[f"/{name}"] = Answer(status=302, headers={"Location": "/docs/login"})
    report = crawled.refresh()
    assert (report.added, report.removed, len(report.failed)) == (0, 0, len(PAGES))


def test_a_folder_that_is_not_mounted_loses_nothing(library, folder, clock):
    library.add(docs := folder({"a.md": "One."}))
    shutil.rmtree(docs)
    docs.mkdir()
    clock.wait(8)
    [goal] = library.tend()
    assert (goal.state, library.status().documents) == ("ERROR", 1)


def test_a_vanished_page_leaves_even_a_site_that_has_a_page_limit(library, site, publish):
    publish(**PAGES)
    library.add(site.url, max_pages=3)
    del site.pages["/ant"]
    assert counts(library.refresh())[:3] == (1, 0, 1)
    assert not library.search("ant", mode="keyword")


def test_a_new_link_on_a_page_that_is_due_leads_to_a_crawl(crawled, site, publish, clock):
    for _ in range(15):
        crawled.ask("Which port does the ant service listen on?")
    publish(linked=False, ant=page(PAGES["ant"], "/new"), new="Newts are welcome.")
    clock.wait(5)
    crawled.tend()
    assert crawled.show(f"{site.url}/new").markdown.strip() == "Newts are welcome."
    assert asked(site) == ["/", "/ant", "/new"]


def test_the_budget_of_pages_is_kept_and_the_rest_waits(crawled, site, publish, clock):
    publish(**{name: f"{text} Really." for name, text in PAGES.items() if name != "fox"})
    del site.pages["/fox"]
    clock.wait(8)
    assert kinds(crawled.tend(max_pages=3)) == [("refresh", "open")]
    assert (len(asked(site)), crawled.status().documents) == (3, 7)
    crawled.tend(max_pages=3)
    assert kinds(crawled.tend(max_pages=3)) == [("refresh", "done")]
    assert (len(crawled.changes()), crawled.tend()) == (6, [])


def test_with_no_time_nothing_is_begun(crawled, site, clock):
    clock.wait(8)
    assert (crawled.tend(max_seconds=1e-9), site.paths) == ([], [])
    assert kinds(crawled.goals()) == [("refresh", "open")]


def test_a_page_that_failed_is_tried_again_by_itself(library, site, publish, clock):
    publish(**PAGES)
    good, site.pages["/cat"] = site.pages["/cat"], Answer(status=500)
    assert library.add(site.url).failed == library.status().sources[0].failed != ()
    assert kinds(library.tend()) == [("retry", "open")]
    site.pages["/cat"] = good
    site.requests.clear()
    assert library.tend() == []
    clock.wait(minutes=6)
    assert kinds(library.tend()) == [("retry", "done")]
    assert (asked(site), library.status().sources[0].failed) == (["/", "/cat"], ())


def test_a_file_that_stays_broken_is_given_up(library, folder, clock):
    library.add(folder({"a.md": "One.", "b.pdf": b"%PDF-1.4 torn"}))
    tries = []
    for _ in range(6):
        tries += library.tend()
        clock.wait(1)
    assert kinds(tries) == [("retry", "open")] * 4 + [("retry", "failed")]
    assert (library.status().state, len(library.status().sources[0].failed)) == ("IDLE", 1)
