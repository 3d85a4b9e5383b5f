import pytest

from wellread import NotFound, UsageError, User
from wellread.store import access
from wellread.store.filters import Filters

pytestmark = pytest.mark.backends

GUEST, CLERK = User("guest"), User("clerk", groups=("hr",))


@pytest.fixture
def docs(library, folder):
    files = {f"hr/{n}.md": f"The salary band {n} is secret. Ask Zorblax." for n in range(130)}
    root = folder(
        {**files, "open.md": "Everyone is told of a salary review in a long and wordy yearly letter."}
    )
    library.add(root / "hr", groups="hr")
    library.add(root)
    return root


@pytest.mark.parametrize("mode", ["keyword", "vector", "hybrid", "auto"])
def test_groups_filter_before_ranking(library, docs, mode):
    assert [hit.title for hit in library.search("salary band", mode=mode, user=GUEST)] == ["open"]
    assert "secret" in library.search("salary band", mode=mode, user=CLERK)[0].text


def test_a_forbidden_thing_looks_like_a_missing_one(library, docs):
    with pytest.raises(NotFound):
        library.show(docs / "hr/1.md", user=GUEST)
    with pytest.raises(NotFound):
        library.ask("What is the salary band?", sources=docs / "hr", user=GUEST)
    assert "mentions `Zorblax`" in library.ask("Who is Zorblax?", user=GUEST).text
    status = library.status(user=GUEST)
    assert (status.documents, status.passages, [source.documents for source in status.sources]) == (1, 1, [1])


def test_a_source_keeps_its_groups_until_others_are_given(library, docs):
    library.add(docs / "hr")
    assert library.status(user=GUEST).documents == 1
    library.add(docs / "hr", groups=[])
    assert library.status(user=GUEST).documents == 131


def test_an_answer_belongs_to_its_user_while_they_may_see_its_sources(library, docs):
    answer = library.ask("What is salary band 7?", user=CLERK)
    assert library.resume(answer.id, user=CLERK) == answer
    for user in (User("other", groups=("hr",)), User("clerk")):
        with pytest.raises(NotFound):
            library.resume(answer.id, user=user)


def test_a_new_file_in_a_restricted_folder_is_restricted_however_it_is_read(library, docs, folder):
    library.add(folder({"hr/new.md": "A bonus.", "hr-news.md": "A picnic."}))
    assert [hit.text for hit in library.search("bonus picnic", mode="keyword", user=GUEST)] == ["A picnic."]
    assert library.search("bonus", mode="keyword", user=User("clerk", "hr"))


def test_a_source_inside_a_restricted_one_stays_restricted_after_it(library, folder):
    root = folder({"pay.md": "Alice earns a lot."})
    library.add(root, groups="hr")
    library.ask("What does Alice earn?", sources=root / "pay.md")
    library.remove(root)
    assert (library.status().documents, library.status(user=GUEST).documents) == (1, 0)


def test_a_restricted_source_inside_another_narrows_it(library, folder):
    root = folder({"rota.md": "The rota.", "pay/bonus.md": "The bonus.", "pay/old/plan.md": "The plan."})
    library.add(root, groups="staff")
    library.add(root / "pay", groups="payroll")
    library.add(root / "pay/old")
    assert [library.status(user=User("a", group)).documents for group in ("staff", "payroll")] == [1, 2]


def test_removing_a_restricted_source_opens_nothing_up_unless_that_is_asked_for(library, docs):
    with pytest.raises(UsageError, match="lift-groups"):
        library.remove(docs / "hr")
    assert (library.status(user=GUEST).documents, library.status(user=CLERK).documents) == (1, 131)
    assert library.remove(docs / "hr", lift_groups=True) == 0 and library.status(user=GUEST).documents == 131


def test_only_an_admin_is_told_what_a_reading_met(library, folder):
    root = folder({"open.md": "A picnic.", "hr/pay.md": "A bonus.", "hr/dismissal.pdf": b"%PDF-1.7 broken"})
    library.add(root / "hr", groups="hr")
    library.add(root)
    library.tend()
    assert "dismissal" in repr(library.goals())
    assert library.goals(user=GUEST) and "dismissal" not in repr(library.goals(user=GUEST))


def test_a_remembered_scope_follows_every_change_that_another_process_makes(
    open_library, folder, monkeypatch
):
    server, other, worked_out, scope = open_library(), open_library(), [], access.scope
    monkeypatch.setattr(access, "scope", lambda *given: worked_out.append(1) or scope(*given))

    def in_scope():
        return server._searcher(User("ann", "staff"), Filters()).postings().scope

    other.add(open_ := folder({"a.md": "A horse."}, "open"), groups="staff")
    other.add(docs := folder({"b.md": "A zebra."}), groups="hr")
    assert (in_scope(), in_scope(), len(worked_out)) == ({1}, {1}, 1)
    other.add(docs, groups="staff")
    assert in_scope() is None
    other.add(docs, groups="hr")
    assert in_scope() == {1}
    other.add(folder({"c.md": "A mule."}, "open"))
    assert in_scope() == {1, 3}
    other.add(open_, groups="staff", exclude="a.md")
    assert in_scope() == {3}
