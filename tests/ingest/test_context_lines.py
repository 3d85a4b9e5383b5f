import pytest

from tests.fakes import ScriptedModel, WordEmbedder, count_words
from wellread import ModelError, Notice, Progress, UsageError

LINE = "Explains the zebra enclosure."
FIVE = "# Zoo\n\n" + "\n\n".join(f"## Part {n}\n\nText {n}." for n in range(5))
LONG = "# Long\n\n" + " ".join(f"Sentence {n} goes on for a while." for n in range(150))


class Interrupted(ScriptedModel):
    """Calls `meanwhile` and then meets Ctrl-C, after so many replies."""

    def __init__(self, calls, meanwhile=lambda: None):
        super().__init__(LINE)
        self.calls = calls
        self.meanwhile = meanwhile

    def stream(self, messages, max_tokens):
        if len(self.prompts) == self.calls:
            self.meanwhile()
            raise KeyboardInterrupt
        yield from super().stream(messages, max_tokens)


@pytest.fixture
def model():
    return ScriptedModel(LINE)


@pytest.fixture
def lining(open_library, model):
    return open_library(model, context_lines=True)


def lines(library):
    with library._catalog.read() as db:
        return [line for (line,) in db.exec_driver_sql("SELECT context_line FROM passages ORDER BY id")]


def notices(reports):
    return [report.text for report in reports if isinstance(report, Notice)]


def test_the_model_is_not_asked_unless_the_setting_is_on(open_library, model, folder):
    reports = []
    library = open_library(model, on_progress=reports.append)
    library.add(folder({"a.md": FIVE}))
    library.reindex()
    assert (model.prompts, lines(library), notices(reports)) == ([], [None] * 5, [])


@pytest.mark.parametrize("mode", ["keyword", "vector"])
def test_a_passage_is_found_by_its_line(library, lining, folder, mode):
    library.add(folder({"plain.md": "A zebra has stripes."}, "plain"))
    assert lining.search("zebra", mode=mode)  # so that the indexes have to catch up
    lining.add(folder({"a.md": "Feed them hay at noon."}))
    assert lining.search("zebra enclosure", mode=mode)[0].text == "Feed them hay at noon."


def test_a_line_is_never_shown_quoted_or_given_as_evidence(open_library, lining, folder):
    docs = folder({"a.md": "Feed them hay at noon."})
    lining.add(docs)
    writer = ScriptedModel("Feed them hay at noon.")
    shown = [lining.search("zebra hay"), lining.show(docs / "a.md")]
    for chat in (writer, None):
        shown.append(answer := open_library(chat).ask("When to feed them hay?"))
        assert answer.citations
    assert writer.prompts
    assert "enclosure" not in repr([shown, writer.prompts])


def test_prompts_for_one_document_differ_only_after_its_opening(lining, model, folder):
    lining.add(folder({"a.md": "# Zoo\n\nIt opens at nine.\n\n## Cats\n\nLions {0}.\n\n## Birds\n\nOwls."}))
    _, cats, birds = model.prompts
    shared = cats[: cats.index("Zoo > Cats")]
    assert "It opens at nine." in shared
    assert birds.startswith(shared)
    assert "Lions {0}." in cats.removeprefix(shared)


@pytest.mark.parametrize("reply", ["word " * 200, "字、" * 200])
def test_a_passage_with_its_line_fits_the_window(open_library, embedder, folder, reply):
    library = open_library(ScriptedModel(reply), context_lines=True)
    library.add(folder({"a.md": LONG}))
    assert min(count_words(lines(library))) >= 32
    assert max(count_words(embedder.embedded)) == embedder.window - embedder.overhead


@pytest.mark.parametrize(
    ("reply", "cut_off", "line"),
    [
        ("About\n\tfeeding\0 times.", False, "About feeding times."),
        ("About hay. It goes on", True, "About hay."),
        ("About hay and oa", True, "About hay and"),
    ],
)
def test_a_line_is_the_first_sentence_of_the_reply(open_library, folder, reply, cut_off, line):
    library = open_library(ScriptedModel(reply, cut_off=cut_off), context_lines=True)
    library.add(folder({"a.md": "Hay."}))
    assert lines(library) == [line]


def test_an_empty_reply_is_not_asked_for_again(open_library, folder):
    library = open_library(model := ScriptedModel(" \n"), context_lines=True)
    library.add(folder({"a.md": FIVE}))
    library.add(folder({"a.md": FIVE + " More."}))
    assert (len(model.prompts), library.status().unembedded) == (6, 0)


def test_text_is_searchable_first_and_an_interrupted_run_resumes(open_library, library, model, folder):
    docs, found, reports = folder({"a.md": FIVE}), [], []
    stopping = Interrupted(2, lambda: found.extend(library.search("Text 4", k=1, mode="keyword")))
    with pytest.raises(KeyboardInterrupt):
        open_library(stopping, context_lines=True).add(docs)
    assert [hit.text for hit in found] == ["Text 4."]
    assert (lines(library), library.status().unembedded) == ([LINE, LINE, None, None, None], 0)

    report = open_library(model, context_lines=True, on_progress=reports.append).add(docs)
    assert (lines(library), len(model.prompts), report.embedded) == ([LINE] * 5, 3, 3)
    assert [each for each in reports if isinstance(each, Progress) and "context" in each.task] == [
        Progress("Writing context lines", done, 3) for done in range(4)
    ]


def test_only_changed_passages_go_to_the_model_again(open_library, lining, model, folder):
    lining.add(docs := folder({"a.md": FIVE}))
    model.prompts.clear()
    assert (lining.add(docs).embedded, lining.reindex().embedded) == (0, 0)
    other = WordEmbedder("other")
    open_library(model, other, context_lines=True, check_embedder=False).reindex()
    assert (model.prompts, [LINE in text for text in other.embedded]) == ([], [True] * 5)

    open_library(model, other, context_lines=True).add(folder({"a.md": FIVE.replace("Text 0", "New 0")}))
    assert (len(model.prompts), lines(lining)) == (1, [LINE] * 5)


def test_passages_that_read_the_same_share_one_call(lining, model, folder):
    lining.add(folder({"a.md": "# Zoo\n\n## A\n\nHay.\n\n## B\n\nOats.\n\n## A\n\nHay."}))
    assert (len(model.prompts), lines(lining)) == (2, [LINE] * 3)


def test_add_covers_the_sources_it_names_and_reindex_covers_all(library, lining, folder):
    library.add(folder({"a.md": "Hay."}, "old"))
    lining.add(folder({"b.md": "Oats."}, "new"))
    assert lines(library) == [None, LINE]
    lining.reindex()
    assert lines(library) == [LINE, LINE]


@pytest.mark.parametrize("passage_tokens", [256, 64])
def test_lines_stay_when_the_setting_is_later_off(open_library, lining, folder, passage_tokens):
    lining.add(docs := folder({"a.md": LONG}))
    before = lines(lining)
    plain = open_library(passage_tokens=passage_tokens)
    assert (plain.add(docs).embedded, plain.reindex().embedded) == (0, 0)
    assert lines(plain) == before == [LINE] * len(before)


def test_an_edit_with_the_setting_off_keeps_the_other_lines_and_says_what_lacks_one(
    open_library, lining, folder
):
    lining.add(folder({"a.md": LONG + "\n\n## End\n\nOld."}))
    count, reports = len(lines(lining)), []
    report = open_library(on_progress=reports.append).add(folder({"a.md": LONG + "\n\n## End\n\nNew."}))
    assert (lines(lining), report.embedded) == ([LINE] * (count - 1) + [None], 1)
    assert notices(reports) == ["Passages still to get a context line: 1. --context-lines writes them."]


def test_a_kept_line_is_shortened_for_a_smaller_window(open_library, folder):
    open_library(ScriptedModel("word " * 100), context_lines=True).add(folder({"a.md": "Hay."}))
    small = WordEmbedder("small")
    small.window = 64
    open_library(embedder=small, check_embedder=False).reindex()
    assert count_words(small.embedded) == [62]


def test_remove_erases_the_lines(lining, folder):
    lining.add(folder({"b.md": "Oats."}, "other"))
    lining.remove(folder({}, "other"))
    files = [path for path in lining.home.rglob("*") if path.is_file()]
    assert [path for path in files if b"enclosur" in path.read_bytes()] == []


def test_a_document_removed_while_its_line_is_written_leaves_nothing(open_library, library, folder):
    docs = folder({"a.md": "Hay.", "b.md": "Oats."})

    class Removing(ScriptedModel):
        def stream(self, messages, max_tokens):
            library.remove(docs)
            yield from super().stream(messages, max_tokens)

    open_library(Removing(LINE), context_lines=True).add(docs)
    assert (lines(library), library.search("zebra hay oats")) == ([], [])


@pytest.mark.parametrize(("spec", "why"), [("none", "need a chat model"), ("nonsense", "no model")])
def test_a_wrong_model_is_refused_before_any_work(open_library, folder, spec, why):
    library = open_library(context_lines=True, model=spec)
    with pytest.raises(UsageError, match=why):
        library.add(folder({"a.md": FIVE}))
    with pytest.raises(UsageError, match=why):
        library.reindex()
    assert library.status().sources == ()


def test_when_no_model_can_be_had_the_text_is_still_stored(open_library, folder):
    library = open_library(None, context_lines=True)
    with pytest.raises(ModelError, match="no chat model"):
        library.add(folder({"a.md": FIVE}))
    assert (library.status().passages, library.status().unembedded) == (5, 0)
