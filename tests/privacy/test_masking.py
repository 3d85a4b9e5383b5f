"""What a user whose role may not see personal data gets."""

import pytest

from tests.fakes import ScriptedModel
from tests.privacy.planted import EMAIL, FILES, SECRET, leaked, use
from wellread import ModelError, NotFound, User, Wrote
from wellread.core.events import Decided

GUEST, ANALYST, MEMBER = (User(role, role=role) for role in ("guest", "analyst", "member"))
QUESTION = "What is the harbour master's email?"


@pytest.fixture
def filled(open_library, folder):
    def fill(chat=None, **settings):
        library = open_library(chat, roles={"analyst": {"sees_pii": False}}, **settings)
        library.add(folder(FILES))
        return library

    return fill


def test_hits_documents_and_their_uris_are_masked_and_can_still_be_followed(filled):
    library = filled()
    hits = library.search("harbour master wages crane staff", k=20, user=GUEST)
    shown = [library.show(hit.uri, user=GUEST) for hit in hits]
    assert len({each.uri for each in shown}) == len(FILES) and not leaked(hits, shown)
    assert any("email is ‹email›." in hit.text and hit.title == "‹name›" for hit in hits)
    assert any("It lifts 40 tonnes." in each.markdown for each in shown)
    assert EMAIL in leaked(library.search("harbour master", user=MEMBER))


def test_a_source_that_is_named_after_someone_is_hidden_and_can_be_named(library, folder):
    library.add(folder({"a.md": "The tide turns at noon."}, "Jane Doe"))
    [source] = library.status(user=GUEST).sources
    assert not leaked(source) and library.search("tide", sources=source.uri, user=GUEST)
    with pytest.raises(NotFound):
        library.search("tide", sources=source.uri[:-8] + "0" * 8, user=GUEST)


def test_the_model_reads_masks_and_nothing_about_a_run_shows_a_value(filled):
    library = filled(model := ScriptedModel("The harbour master's email is ‹email›."))
    events = list(library.stream(QUESTION, user=GUEST))
    answer = events[-1].answer
    assert answer.text == "The harbour master's email is ‹email›. [1]"
    assert answer.text == "".join(each.text for each in events if isinstance(each, Wrote))
    assert "‹email›" in model.prompts[0] and not leaked(model.prompts)
    library.ask("Who is Jane Doe's dentist?", user=GUEST)
    library.remember(f"My email is {EMAIL}.", user=GUEST)
    listed = [
        getattr(library, name)(user=GUEST)
        for name in ("trace", "sessions", "goals", "gaps", "memories", "status")
    ]
    piece = library.write("The harbour master", kind="summary", user=GUEST)
    assert all(listed) and not leaked(events, listed, piece, library.resume(answer.id, user=GUEST))


def test_a_citation_still_points_to_its_place_in_the_document(filled):
    library = filled(model="none")
    cited = library.ask("How many tonnes does the crane lift?", user=GUEST).citations
    [tonnes] = [each for each in cited if "40 tonnes" in each.quote]
    stored = library.show(tonnes.uri).markdown[tonnes.pin.start : tonnes.pin.end]
    assert "‹secret›" in tonnes.quote and stored.endswith(f"its token is {SECRET}.")


@pytest.mark.parametrize("strategy", ["auto", "plain"])
def test_the_judge_flags_a_sentence_that_would_show_a_value(filled, strategy):
    library = filled(ScriptedModel(f"The harbour master's email is {EMAIL}."))
    answer = library.ask(QUESTION, strategy=strategy, user=GUEST)
    events = library.trace(user=GUEST)
    flags = [each for each in events if isinstance(each, Decided) and each.choice == "withhold personal data"]
    assert "(email)" in flags[0].reason and not leaked(answer, events)
    assert EMAIL in library.ask(QUESTION, strategy=strategy, user=MEMBER).text


def test_checking_a_text_confirms_no_value(filled):
    library, claim = filled(), f"The harbour master's email is {EMAIL}."
    assert library.check(claim, user=MEMBER).supported
    for evidence in (None, [claim]):
        judged = library.check(claim, evidence=evidence, user=GUEST)
        assert not judged.supported and not leaked(judged)
    judged = library.check("The crane is serviced every March.", user=GUEST)
    assert judged.supported and not leaked(judged)


def test_changes_and_stale_answers_are_masked(filled, folder):
    library = filled(model="none")
    library.ask("How many tonnes does the crane lift?", user=GUEST)
    folder(
        {
            name: text.replace("40 tonnes", "55 tonnes for Jane Doe").replace("Wages", "Fees")
            for name, text in FILES.items()
        }
    )
    library.refresh()
    changes, stale = library.changes(user=GUEST), library.stale(user=GUEST)
    assert "Okonkwo" in leaked(library.changes()) and changes and not leaked(changes)
    assert "55 tonnes" in stale[0].claims[0].new and not leaked(stale)


def test_the_graph_has_no_people(filled, folder):
    library = filled()
    library.add(folder({"sean_brien_review.txt": "It went well."}, "reviews"))
    assert library.graph().concept("Jane Doe").passages > 1
    graph = library.graph(user=GUEST)
    network = graph.to_networkx()
    assert graph.concept("Port Authority").passages == 2
    assert not leaked(list(network.nodes(data=True)), list(network.edges(data=True)), graph.topics())
    with pytest.raises(NotFound) as missing:
        graph.concept("Jane")
    assert "Doe" not in str(missing.value)


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("SELECT * FROM staff", "| ‹name› | south | ‹phone› | 7 |"),
        ("SELECT COUNT(phone) FROM staff AS s WHERE s.berth > 1", "is 2"),
        ("WITH a AS (SELECT name AS n FROM staff) SELECT substr(n, 2, 3) FROM a", "| nam |"),
        ("SELECT berth FROM staff WHERE name LIKE 'J%'", "your role may not query by"),
        ("SELECT name, COUNT(*) FROM staff GROUP BY 1", "your role may not query by"),
        ("SELECT hex(phone) FROM staff", "your role may not query by"),
    ],
)
def test_sql_cannot_read_a_personal_column_in_any_spelling(filled, query, said):
    library = filled(model="none")
    answer = library.ask("Query it.", plan=use("sql", query=query), user=ANALYST)
    assert said in answer.text and not leaked(answer, library.trace(user=ANALYST))


def test_nothing_is_shown_if_the_names_model_cannot_load(filled, tagger, monkeypatch):
    def fail():
        raise ModelError("It is missing.")

    monkeypatch.setattr(tagger, "load", fail)
    library = filled()
    for method in (library.search, library.ask, library.stream):
        with pytest.raises(ModelError, match="names_model"):
            method("crane", user=GUEST)
    assert library.search("crane", user=MEMBER)
