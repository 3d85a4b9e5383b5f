import pytest

from tests.fakes import ScriptedModel
from wellread import User

QUESTION = "How many connections does the pool hold?"
OLD = "The pool holds 8 connections by default."


def guide(text, other="Backups run at night."):
    return f"# Guide\n\n## Pool\n\n{text}\n\n## Backups\n\n{other}\n"


@pytest.fixture(params=["quoted", "written"])
def asked(request, open_library, folder):
    library = open_library(
        ScriptedModel("By default the pool holds 8 connections.") if request.param == "written" else None
    )
    library.add(folder({"guide.md": guide(OLD), "other.md": "Bread needs flour."}))
    library.answer = library.ask(QUESTION)
    assert library.answer.status == "answered"
    return library


@pytest.mark.parametrize(
    ("text", "new"),
    [
        ("The pool holds 16 connections by default.",) * 2,
        (
            "The pool holds 16 connections by default. Version 8 is the last.",
            "The pool holds 16 connections by default.",
        ),
        ("Pooling was dropped.", ""),
    ],
)
def test_an_answer_that_a_change_undoes_is_listed_with_both_texts(asked, folder, text, new):
    folder({"guide.md": guide(text)})
    asked.refresh()
    assert "No longer true: 1." in asked.goals()[0].reflection
    [stale] = asked.stale()
    assert (stale.id, stale.question) == (asked.answer.id, QUESTION)
    assert [(claim.old, claim.new) for claim in stale.claims] == [(OLD, new)]


@pytest.mark.parametrize(
    "files",
    [
        {"guide.md": guide(OLD, "Backups run at noon.")},
        {"guide.md": guide(f"Read this first.\n\n{OLD} They are shared.")},
        {"guide.md": guide("The pool holds 8\n**connections** by [default](defaults.md).")},
        {"guide.md": guide("By default, the pool holds 8 connections.")},
        {"guide.md": guide(OLD).replace("## Pool", "## Connection pool")},
        {"guide.md": guide("See the other page."), "pool.md": f"# Pool\n\n{OLD}"},
    ],
    ids=["elsewhere", "added to", "markup", "reworded", "renamed", "moved"],
)
def test_an_answer_that_still_holds_is_left(asked, folder, files):
    folder(files)
    assert asked.refresh().updated == 1
    assert asked.stale() == []


def test_the_old_words_about_another_thing_do_not_save_an_answer(asked, folder):
    folder({"guide.md": guide(OLD.replace("8", "16"), OLD)})
    asked.refresh()
    assert len(asked.stale()) == 1


def test_an_answer_holds_again_when_its_text_comes_back(asked, folder):
    (folder({}) / "guide.md").unlink()
    asked.add(folder({}))
    assert [claim.new for claim in asked.stale()[0].claims] == [""]
    asked.add(folder({"guide.md": guide(OLD)}))
    assert asked.stale() == []


@pytest.mark.parametrize(
    ("new", "is_stale"),
    [("pool = Pool(size=8)  # it is shared\npool.open()", False), ("pool = Pool(limit=8)", True)],
)
def test_code_holds_while_its_names_and_values_do(library, folder, new, is_stale):
    text = "Set the connections that the pool holds like this:\n\n```python\n{}\n```"
    library.add(folder({"guide.md": guide(text.format("pool = Pool(size=8)"))}))
    assert "size=8" in library.ask("How do I set the connections that the pool holds?").text
    library.add(folder({"guide.md": guide(text.format(new))}))
    assert bool(library.stale()) == is_stale


def test_a_query_is_run_again(library, folder):
    library.add(folder({"sales.csv": "region,total\nNorth,4\nSouth,9\n"}))
    for region in ("North", "South"):
        query = f"SELECT total FROM sales WHERE region = '{region}'"
        library.ask(region, plan={"steps": [{"tool": "sql", "arguments": {"query": query}}]})
    library.add(folder({"sales.csv": "region,total\nNorth,5\nSouth,9\n"}))
    [stale] = library.stale()
    assert (stale.question, "| 4 |" in stale.claims[0].old, "| 5 |" in stale.claims[0].new) == (
        "North",
        True,
        True,
    )


def test_a_user_is_shown_only_their_own_and_nothing_that_they_may_not_see(library, folder):
    library.add(folder({"guide.md": guide(OLD)}))
    library.ask(QUESTION, user=User("ann"))
    library.add(folder({"secret.md": OLD.replace("8", "4417")}, "private"), groups="staff")
    library.add(folder({"guide.md": guide("Gone.")}))
    assert [claim.new for claim in library.stale(user=User("ann"))[0].claims] == [""]
    assert library.stale(user=User("bob")) == []


def test_an_answer_is_followed_to_where_its_quote_has_moved(asked, folder):
    docs = folder({})
    (docs / "guide.md").rename(docs / "manual.md")
    asked.refresh()
    assert asked.stale() == []
    folder({"manual.md": guide(OLD.replace("8", "16"))})
    asked.refresh()
    assert [each.id for each in asked.stale()] == [asked.answer.id]


@pytest.mark.parametrize(
    ("old", "new", "is_stale"),
    [
        (OLD, "The pool holds 8 connections by default on the paid plan only.", True),
        ("The PoolKeeper pool holds 8 connections.", "The Pool Keeper pool holds 8 connections.", False),
        (
            "| Pool | Holds |\n|---|---|\n| main | 8 connections |",
            "| Holds | Pool |\n|---|---|\n| 8 connections | main |",
            False,
        ),
    ],
)
def test_a_new_limit_undoes_a_quote_and_a_new_form_does_not(library, folder, old, new, is_stale):
    library.add(folder({"guide.md": guide(old)}))
    assert library.ask(QUESTION).status == "answered"
    folder({"guide.md": guide(new)})
    library.refresh()
    assert bool(library.stale()) == is_stale
