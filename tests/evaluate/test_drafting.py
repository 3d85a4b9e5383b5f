import json

import pytest

from tests.fakes import ScriptedModel
from wellread import ModelError, NotFound, UsageError
from wellread.core.settings import load_settings
from wellread.evaluate.drafting import draft_questions
from wellread.evaluate.plan import Plan
from wellread.evaluate.questions import read_questions
from wellread.evaluate.searching import evaluate

CARE = "Fill it with vinegar and leave it for an hour to remove the limescale. " * 3


class Asker(ScriptedModel):
    """Asks about the title of whatever it is shown."""

    def stream(self, messages, max_tokens):
        title = messages[-1].content.split('"')[1]
        self.replies = [f'Sure!\n**Question:** "How do I descale my {title}, and why?"\nWith vinegar. Right?']
        return super().stream(messages, max_tokens)


@pytest.fixture
def draft(library, folder, monkeypatch, tmp_path):
    manual = "# Kettle\n\n" + "".join(f"## Part {number}\n\n{CARE}\n\n" for number in range(20))
    library.add(folder({"kettle.md": manual, "iron.md": f"# Iron\n\n{CARE}", "note.md": "Too short."}))

    def run(model, count=2):
        monkeypatch.setattr("wellread.evaluate.models.open_chat_model", lambda *_: model)
        return draft_questions(count, tmp_path / "q.jsonl", load_settings())

    return run


def test_drafts_span_the_library_say_who_wrote_them_and_can_be_run(draft, tmp_path):
    assert draft(Asker("")).written == 2
    iron, kettle = sorted(map(json.loads, (tmp_path / "q.jsonl").read_text().splitlines()), key=str)
    assert iron == {
        "text": "How do I descale my Iron?",
        "relevant": ["iron.md#iron"],
        "labelled": "model",
        "model": "scripted",
    }
    assert kettle["relevant"][0].startswith("kettle.md#part-")
    report = evaluate(read_questions(tmp_path / "q.jsonl"), Plan())
    assert (report.model_labelled, report.warnings) == (2, ())


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("Use vinegar.", "not a question"),
        ("What does this section say about vinegar?", "refers to its source"),
        ("What is it for?", "too vague"),
        ("Which planet is largest?", "off the subject"),
        ("Do I fill it with vinegar and leave it for an hour?", "copies its source"),
    ],
)
def test_a_model_that_drafts_nothing_useful_is_given_up_on(draft, tmp_path, reply, reason):
    model = ScriptedModel(reply)
    with pytest.raises(ModelError, match=reason):
        draft(model)
    assert len(model.prompts) == 8
    assert not (tmp_path / "q.jsonl").exists()


def test_a_question_is_written_once(draft):
    drafted = draft(ScriptedModel("How is limescale removed?"))
    assert (drafted.written, drafted.discarded) == (1, {"repeats another": 7})


def test_an_interruption_keeps_the_drafts_so_far(draft, tmp_path):
    class Tiring(Asker):
        def stream(self, messages, max_tokens):
            if self.prompts:
                raise KeyboardInterrupt
            return super().stream(messages, max_tokens)

    with pytest.raises(KeyboardInterrupt):
        draft(Tiring(""))
    assert len(read_questions(tmp_path / "q.jsonl").questions) == 1


def test_a_file_is_never_overwritten(draft, tmp_path):
    (tmp_path / "q.jsonl").write_text("mine")
    with pytest.raises(UsageError, match="exists"):
        draft(Asker(""))
    assert (tmp_path / "q.jsonl").read_text() == "mine"


def test_drafting_needs_a_model(draft, tmp_path):
    with pytest.raises(ModelError, match="needs a chat model"):
        draft(None)
    assert not (tmp_path / "q.jsonl").exists()


def test_drafting_needs_passages(library, tmp_path):
    with pytest.raises(NotFound, match="no passage"):
        draft_questions(1, tmp_path / "q.jsonl", load_settings())
