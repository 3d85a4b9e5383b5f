import json
import re

import pytest

from tests.fakes import ScriptedModel
from wellread.agent.judge.texts import as_asserted
from wellread.agent.pieces import choosing, prose_words
from wellread.agent.pieces.topics import understand
from wellread.core.errors import ModelError, UsageError, WellreadError
from wellread.core.events import Drafted, ModelFinished, Outlined, ToolStarted
from wellread.core.progress import Progress
from wellread.core.users import OWNER
from wellread.llm import Completed, Misfit
from wellread.search.searcher import Searcher
from wellread.store.filters import Filters

BOIL = "from kettle import Kettle\n\nKettle().boil(litres=2)"
DOCS = {
    "boiling.md": f"""# Boiling with the kettle

The kettle heats water with a coil in its base. A full jug reaches the boil in four minutes.
It switches off when steam touches the sensor. Call `boil` to start heating:

```python {{title="boil.py" test="skip"}}
{BOIL}
```
""",
    "descaling.md": """# Descaling the kettle

Limescale builds up inside the kettle wherever tap water is hard.
White vinegar dissolves the deposit overnight.
Rinse the jug three times before making tea again. Citric acid works faster and leaves no smell.
""",
    "install.md": """# Kettle installation

Stand the kettle on a flat worktop away from the sink. Plug its cord into an earthed socket.
The lamp glows blue once power arrives. Spare cable winds up underneath the stand.
""",
    "changelog.md": "# Changelog\n\nThe kettle gained a whistle in the spring.\n",
    "garden.md": "# Roses\n\nPrune roses in February before the buds swell. Mulch keeps their roots moist.\n",
}
INVENTED = "The kettle plays 12 melodies through a Bluetooth speaker."
PRAISE = json.dumps({"good": True, "advice": ""})


class Copyist(ScriptedModel):
    """Writes its notes out again, as `edit` changes them. Any reply to a schema is taken from `verdicts`."""

    def __init__(self, edit=str, verdicts=(), fails_at=None, failure=None, name="copyist"):
        super().__init__(name=name)
        self.edit, self.verdicts, self.fails_at, self.failure = edit, list(verdicts), fails_at, failure

    def stream(self, messages, max_tokens, schema=None, **_):
        if len(self.prompts) == self.fails_at:
            raise self.failure
        self.prompts.append(prompt := messages[-1].content)
        if schema:
            reply = self.verdicts.pop(0) if self.verdicts else PRAISE
            if isinstance(reply, Exception):
                raise reply
        else:
            notes = re.search(
                r'(?s)(?:^Text: |^Notes on .*?":\n\n)(.*?)\n+(?:Rewrite|Shorten|Write) the', prompt
            )
            reply = self.edit(notes[1])
        yield reply
        yield Completed(len(prompt.split()), len(reply.split()), False)


@pytest.fixture
def stocked(open_library, folder):
    def open_one(chat=None, files=DOCS, **settings):
        library = open_library(chat, **settings)
        library.add(folder(files))
        return library

    return open_one


def of_type(library, answer, kind):
    return [each for each in library.trace(answer.id) if isinstance(each, kind)]


def headings(answer):
    return re.findall(r"(?m)^## (.*)", answer.text)


def counts(library, answer):
    drafted = of_type(library, answer, Drafted)
    return sum(each.written for each in drafted), sum(each.lost for each in drafted)


def test_a_tutorial_begins_with_setting_up_and_leaves_out_changelogs_and_other_topics(stocked):
    answer = stocked(Copyist()).write("kettle", kind="tutorial")
    assert (answer.status, answer.model) == ("answered", "copyist")
    assert answer.text.startswith("# Kettle\n\n## Kettle installation\n\nStand the kettle")
    assert sorted(headings(answer)[1:]) == ["Boiling with the kettle", "Descaling the kettle", "Sources"]


def test_every_claim_is_cited_and_every_mark_is_in_the_list_of_sources(stocked):
    answer = stocked(Copyist()).write("kettle")
    body, sources = answer.text.split("## Sources")
    assert all(each.citations and each.verdict == "supported" for each in answer.claims)
    assert set(re.findall(r"\[(\d+)\]", body)) == {str(each.n) for each in answer.citations}
    for each in answer.citations:
        [line] = [line for line in sources.splitlines() if f"[{each.n}]" in line]
        assert each.title in line
        assert f"<{each.uri}>" in line


def test_code_comes_from_the_source_and_never_from_the_model(stocked):
    answer = stocked(Copyist(lambda notes: f"{notes}\n\n```python\nKettle().fly()\n```")).write("kettle")
    assert re.search(rf"start heating: \[\d+\]\n\n```python\n{re.escape(BOIL)}\n```\n\n\[\d+\]", answer.text)
    assert "fly" not in answer.text


@pytest.mark.parametrize(
    "block",
    ["```python\ndef boil(:\n```", '```json\n{"litres": ...}\n```', "```sh\n" + "boil\n" * 70 + "```"],
)
def test_a_broken_or_long_example_is_left_out_with_the_words_that_announce_it(stocked, block):
    page = f"# Kettle\n\nThe kettle heats water with a coil. Start the heating like this:\n\n{block}\n"
    text = stocked(files={"kettle.md": page}).write("kettle").text
    assert "with a coil" in text
    assert "```" not in text
    assert "like this" not in text


def test_an_example_that_passages_split_is_whole_and_its_quote_is_the_documents(stocked):
    code = "def boil():\n" + "\n\n".join(f"    heat(step={n}, watts={n}00)" for n in range(20))
    page = f"# Kettle\n\nThe kettle heats water in twenty steps:\n\n```python\n{code}\n```\n"
    answer = stocked(files={"kettle.md": page}, passage_tokens=64).write("kettle")
    assert f"```python\n{code}\n```" in answer.text
    assert all(each.quote in page for each in answer.citations)


def test_an_invented_sentence_is_dropped_and_counted(stocked):
    library = stocked(Copyist(lambda notes: f"{notes}\n\n{INVENTED}"))
    answer = library.write("kettle")
    assert "melodies" not in answer.text
    assert counts(library, answer) == (15, 3)


def test_a_sentence_goes_with_the_one_that_it_refers_back_to(stocked):
    spoil = Copyist(lambda notes: notes.replace("four minutes", "90 minutes"))
    text = stocked(spoil).write("kettle").text
    assert "with a coil" in text
    assert "minutes" not in text
    assert "It switches off" not in text


def test_an_example_that_the_model_does_not_introduce_gets_the_sources_words(stocked):
    text = stocked(Copyist(lambda notes: notes.partition("Call")[0])).write("kettle").text
    assert re.search(r"\n> Call `boil` to start heating: \[\d+\]\n\n```python", text)


def test_nothing_is_said_twice(stocked):
    again = DOCS["descaling.md"].replace("# Descaling", "# Cleaning")
    answer = stocked(Copyist(lambda notes: f"{notes}\n\n{notes}"), DOCS | {"cleaning.md": again}).write(
        "kettle"
    )
    assert answer.text.count("White vinegar") == answer.text.count("with a coil") == 1
    assert len(headings(answer)) == 4


def test_a_small_model_is_asked_once_more_for_what_it_left_out(stocked):
    model = Copyist(lambda notes: notes if len(model.prompts) > 1 else notes.partition(". ")[0] + ".")
    library = stocked(model, {"descaling.md": DOCS["descaling.md"]})
    answer = library.write("kettle")
    assert [each.purpose for each in of_type(library, answer, ModelFinished)] == ["section", "revise"]
    assert "Limescale" not in model.prompts[1]
    assert re.search("Limescale.*vinegar.*Rinse.*Citric", answer.text, re.DOTALL)
    assert counts(library, answer) == (4, 0)


@pytest.mark.parametrize("model", [None, ScriptedModel(INVENTED), ScriptedModel("")])
def test_without_usable_prose_the_sources_are_quoted(stocked, model):
    answer = stocked(model).write("kettle")
    assert "\n> Limescale builds up inside the kettle wherever tap water is hard. White" in answer.text
    assert f"\n```python\n{BOIL}\n```" in answer.text


@pytest.mark.parametrize("topic", ["sourdough baking", "the", "???"])
def test_a_topic_that_the_library_does_not_cover_is_declined_without_a_model(stocked, topic):
    model = Copyist()
    answer = stocked(model).write(topic)
    assert (answer.status, answer.citations, model.prompts) == ("unknown", (), [])
    assert answer.text.startswith("I don't know")


def test_an_empty_library_says_to_add_a_source(library):
    assert "add a source" in library.write("kettle").text


def test_the_length_follows_the_words_asked_for(stocked):
    sentences = [
        f"The kettle's mode {n} keeps water at {n + 40} degrees for {n + 100} seconds." for n in range(60)
    ]
    library = stocked(files={"modes.txt": "\n\n".join(sentences)})
    assert 100 <= prose_words(library.write("kettle", words=100)) <= 130
    assert 450 <= prose_words(library.write("kettle", words=500)) <= 600


def test_one_long_page_does_not_crowd_out_the_others(stocked):
    def page(title, first, count):
        said = (
            f"Mode {n} of the kettle keeps water at {n + 1000} degrees." for n in range(first, first + count)
        )
        return f"# {title}\n\n" + "\n\n".join(said)

    others = {f"{n}.md": page(f"Lid {n}", 200 * n, 8) for n in range(1, 5)}
    answer = stocked(files={"kettle.md": page("Kettle", 0, 150)} | others).write("kettle", words=1000)
    assert len({each.title for each in answer.citations}) == 5


def test_a_quoted_paragraph_has_one_mark_which_cites_all_of_it(stocked):
    answer = stocked(files={"descaling.md": DOCS["descaling.md"]}).write("kettle")
    [claim], [citation] = answer.claims, answer.citations
    assert claim.text.split() == citation.quote.split() == DOCS["descaling.md"].split()[4:]


def fitting(monkeypatch, **by_title):
    monkeypatch.setattr(
        choosing,
        "_fits",
        lambda parts, *_: [by_title.get(each.evidence.title.split()[0], -9) for each in parts],
    )


@pytest.mark.parametrize(("best", "sections"), [(8, 1), (2, 2)])
def test_a_piece_is_not_padded_with_what_fits_far_worse_than_its_best(stocked, monkeypatch, best, sections):
    fitting(monkeypatch, Descaling=best, Boiling=-3)
    assert len(headings(stocked().write("kettle"))[:-1]) == sections


@pytest.mark.parametrize(("fit", "is_used"), [(1, False), (3, True)])
def test_the_words_in_a_picture_are_used_only_if_no_text_fits_as_well(stocked, monkeypatch, fit, is_used):
    fitting(monkeypatch, Descaling=2, Boiling=fit)
    monkeypatch.setattr(choosing, "_PICTURE", re.compile("boiling"))
    assert ("with a coil" in stocked().write("kettle").text) == is_used


def test_what_a_piece_asserts_is_its_body_and_its_code_as_it_stands(stocked):
    body = as_asserted(stocked().write("kettle").text)
    assert "Limescale" in body and BOIL in body
    assert not re.search("(?m)^>|Sources|file:", body)
    for own in ("```\n> dir\n```", "## Sources\n\n- Rivers feed the lake.", "> ", "- [1] It is 9 kg: <x:y>"):
        assert as_asserted(own) == own


def test_a_summary_has_no_code(stocked):
    answer = stocked().write("kettle", kind="summary")
    assert "with a coil" in answer.text
    assert "```" not in answer.text


@pytest.mark.parametrize("role", ["chat", "strong"])
def test_the_audience_and_the_tone_reach_the_model(stocked, role):
    model = Copyist()
    stocked(**{role: model}).write("kettle", audience="children", tone="playful")
    assert "children" in model.prompts[-1]
    assert "playful" in model.prompts[-1]


def test_no_title_or_sentence_can_add_structure(stocked):
    page = "# Kettle <script> [9]\n\nThe kettle shows <blink> and [8] on `its[0]` dial.\n"
    text = stocked(files={"a b.md": page}).write("kettle\n# [7]").text
    assert text.startswith("# Kettle # \\[7\\]\n")
    assert "`its[0]`" in text
    assert not re.search(r"(?<!\\)(?:<script|<blink|\[[789]\])", text)


def test_the_strong_model_outlines_drafts_and_takes_advice(stocked):
    sections = [
        {"heading": "First", "notes": [2, 99]},
        {"heading": "first", "notes": [3]},
        {"heading": "Made up", "notes": [2]},
        {"heading": "Then", "notes": [1, 3]},
    ]
    advice = json.dumps({"good": False, "advice": "Be warmer."})
    small, strong = (
        Copyist(),
        Copyist(verdicts=[json.dumps({"title": "Tea", "sections": sections}), advice], name="big"),
    )
    library = stocked(small, strong=strong)
    answer = library.write("kettle")
    assert (answer.model, small.prompts, headings(answer)) == ("big", [], ["First", "Then", "Sources"])
    assert answer.text.startswith("# Tea\n")
    assert [each.action for each in answer.steps if not each.tool_name][:4] == [
        "outline",
        "section",
        "critique",
        "revise",
    ]
    assert "Be warmer." in strong.prompts[3]
    assert counts(library, answer) == (16, 0)


@pytest.mark.parametrize("reply", ["No.", '{"title": "Tea", "sections": []}', Misfit("no JSON")])
def test_an_unusable_outline_gives_way_to_the_rules(stocked, reply):
    assert len(headings(stocked(strong=Copyist(verdicts=[reply])).write("kettle"))) == 4


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), ModelError("It is down.")])
@pytest.mark.parametrize(("model", "fails_at"), [("auto", 0), ("auto", 2), ("ollama:served", 3)])
def test_an_interrupted_piece_repeats_no_call_and_comes_out_the_same(stocked, failure, model, fails_at):
    whole = Copyist(verdicts=[Misfit("no JSON")])
    library = stocked(whole, model=model, home="whole")
    expected = library.write("kettle")
    first, second = Copyist(verdicts=[Misfit("no JSON")], fails_at=fails_at, failure=failure), Copyist()
    with pytest.raises(type(failure)):
        stocked(first, model=model).write("kettle")
    again = stocked(second, model=model)
    answer = again.write("kettle")
    assert (answer.text, answer.model) == (expected.text, expected.model)
    assert first.prompts + second.prompts == whole.prompts
    for kind in (Outlined, Drafted):
        assert of_type(again, answer, kind) == of_type(library, expected, kind)
    assert len(of_type(again, answer, ToolStarted)) == len(of_type(library, expected, ToolStarted))


def test_a_model_that_fails_says_how_to_carry_on(stocked):
    with pytest.raises(ModelError, match=r"It is down\..*the same piece to carry on"):
        stocked(Copyist(fails_at=1, failure=ModelError("It is down."))).write("kettle")


def test_a_search_that_failed_is_made_again(stocked, monkeypatch):
    library = stocked()
    with monkeypatch.context() as patched:
        patched.setattr(Searcher, "search", lambda *_: 1 / 0)
        with pytest.raises(WellreadError, match="search failed"):
            library.write("kettle")
    assert library.write("kettle").status == "answered"


def test_limits_grow_with_the_piece(stocked):
    answer = stocked(Copyist(), max_steps=3, max_tokens=200).write("kettle", kind="tutorial")
    assert (answer.truncated, answer.usage.model_calls) == (False, 3)


def test_a_spent_budget_gives_quotes_and_is_marked(stocked):
    answer = stocked(Copyist(), max_tokens=5).write("kettle")
    assert (answer.status, answer.truncated) == ("answered", True)
    assert "> Limescale" in answer.text


def test_progress_counts_the_sections(stocked):
    seen = []
    stocked(Copyist(), on_progress=seen.append).write("kettle")
    shown = [each for each in seen if isinstance(each, Progress) and each.task == "Writing sections"]
    assert [(each.done, each.total) for each in shown] == [(0, 3), (1, 3), (2, 3), (3, 3)]


def test_a_piece_keeps_to_its_sources(stocked, folder):
    library, other = (
        stocked(),
        folder({"lid.md": "# Lid\n\nThe kettle has a lid that locks shut.\n"}, "other"),
    )
    library.add(other)
    assert {each.title for each in library.write("kettle", sources=other).citations} == {"Lid"}


def test_a_piece_needs_the_document_tools(stocked):
    with pytest.raises(UsageError, match="documents"):
        stocked(tools=["calculation"]).write("kettle")


@pytest.mark.parametrize(
    ("text", "core", "aspects"),
    [
        ("Getting started with Brewmaster", "", []),
        ("Building a timer with alarms in brewmaster", "timer with alarms", ["timer", "alarms"]),
        (
            "A guide to Timers and in-line filters",
            "Timers and in-line filters",
            ["Timers", "in-line filters"],
        ),
    ],
)
def test_a_topic_is_searched_for_without_its_frame_or_the_name_that_every_page_has(
    stocked, text, core, aspects
):
    pages = {f"{n}.md": f"A Brewmaster has {n} timers, and Timers shows {n}0 timers." for n in range(25)}
    library = stocked(files=pages)
    searcher = library._searcher(OWNER, Filters())
    topic = understand(text, searcher.search(text, 20, "auto"), searcher)
    assert (topic.core, topic.aspects) == (core, aspects)
