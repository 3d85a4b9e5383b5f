import json

import pytest

from tests.agent.pool import QUESTION, RIGHT
from tests.agent.traces import calls, queries
from tests.fakes import STRONG, PatternReader, ScriptedModel
from wellread.agent.intents import intent_of
from wellread.agent.parts import questions_in, sides_of


@pytest.mark.parametrize(
    ("intent", "messages"),
    {
        "greeting": ["Hello!", "hi there", "Good morning, how are you?"],
        "thanks": ["Thanks!", "thank you so much", "ok great, that helped"],
        "farewell": ["bye", "Thanks, that's all"],
        "about": ["Who are you?", "hi, what can you do?"],
        "rework": ["Make that shorter", "Can you put it in a table?", "tl;dr", "rephrase that in French"],
        "out of scope": ["Tell me a joke", "Write me a poem about the sea", "What's your favourite colour?"],
        "question": [
            "Hi, how do I log in?",
            "hello world example",
            "Thanks. And the timeout?",
            "How do I make it shorter?",
            "Summarize the refund policy",
            "Write a function that opens the pool",
            "`repeat`",
            "你好吗",
        ],
    }.items(),
)
def test_what_a_message_asks_for(intent, messages):
    assert {message: intent_of(message) for message in messages} == dict.fromkeys(messages, intent)


@pytest.mark.parametrize(("message", "status"), [("Hello!", "answered"), ("Tell me a joke", "unknown")])
def test_small_talk_and_requests_out_of_scope_take_no_step(asking, message, status):
    answer = asking(ScriptedModel(RIGHT)).ask(message)
    assert (answer.status, answer.steps, answer.claims) == (status, (), ())


def test_the_last_answer_is_reworked_without_a_search_and_keeps_its_quotes(asking):
    library = asking(ScriptedModel(f"{RIGHT} Idle ones close after a minute.", "It holds 8 connections."))
    first = library.ask(QUESTION)
    second = library.ask("Make that shorter", session=first.session)
    assert (second.text, calls(library)) == ("It holds 8 connections. [1]", [])
    assert second.citations == first.citations[:1]


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("shorter", f"{RIGHT} [1]"),
        ("as a list", f"- {RIGHT} [1]\n- Idle ones close after a minute. [2]"),
    ],
)
def test_a_reworking_that_invents_gives_way_to_rules(asking, request_, expected):
    library = asking(ScriptedModel(f"{RIGHT} Idle ones close after a minute.", "It holds 99."))
    assert library.ask(request_, session=library.ask(QUESTION).session).text == expected


def test_with_nothing_to_rework_it_says_so(asking):
    answer = asking().ask("Make that shorter")
    assert (answer.status, "no earlier answer" in answer.text) == ("unknown", True)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("What is a pool, and how do I resize it?", ["What is a pool?", "How do I resize a pool?"]),
        ("Who founded Acme? Where is Bolt based?", ["Who founded Acme?", "Where is Bolt based?"]),
        ("When and where was Ada born?", None),
        ("How do I check whether git is installed and where it lives?", None),
        ("How do I read and write files?", None),
        ("???", None),
    ],
)
def test_the_questions_in_a_message(text, parts):
    assert questions_in(text) == (parts or [text])


@pytest.mark.parametrize(
    ("question", "sides"),
    [
        ("What is the difference between `get` and `pop` in a dict?", ["get in a dict", "pop in a dict"]),
        ("re.match vs re.search", ["re.match", "re.search"]),
        ("Should I use threads or processes?", ["threads", "processes"]),
        ("Which is older, Acme or Bolt?", ["Acme is older", "Bolt is older"]),
        ("How do I compare two dates?", []),
    ],
)
def test_the_sides_of_a_comparison(question, sides):
    assert sides_of(question) == sides


def test_each_part_is_searched_for_and_answered_or_declined_by_itself(asking):
    library = asking()
    answer = library.ask("What is the largest queue depth? Who painted the Sistine ceiling?")
    assert queries(library) == ["What is the largest queue depth?", "Who painted the Sistine ceiling?"]
    assert (answer.status, "500" in answer.claims[0].text) == ("answered", True)
    assert "I don't know the answer to “Who painted the Sistine ceiling?”" in answer.text


def test_both_sides_of_a_comparison_reach_the_model(open_library, folder):
    model = ScriptedModel("A kettle boils water.")
    library = open_library(model)
    library.add(folder({"a.md": "A kettle boils water.", "b.md": "A toaster browns bread."}))
    library.ask("What is the difference between a kettle and a toaster?")
    assert queries(library)[1:] == ["a kettle", "a toaster"]
    assert ("boils" in model.prompts[0], "browns" in model.prompts[0]) == (True, True)


WARRANTIES = {
    "kettle.md": "# Kettle\n\n## Warranty\n\nThe warranty lasts 2 years.",
    "toaster.md": "# Toaster\n\n## Warranty\n\nThe warranty lasts 5 years.",
}
MERCURIES = {
    "a.md": "# Mercury (planet)\n\nThe mass of Mercury is 0.055 Earths.",
    "b.md": "# Mercury (element)\n\nMercury has an atomic mass of 200.59.",
}
SERVICES = {
    "a.md": "# Mailer\n\nThe mailer has a timeout of 30 seconds.",
    "b.md": "# Importer\n\nThe importer has a timeout of 90 seconds.",
}


@pytest.mark.parametrize(
    ("files", "question", "reply", "fact"),
    [
        (WARRANTIES, "How long does the warranty last?", "the toaster", "5 years"),
        (MERCURIES, "What is the mass of Mercury?", "the element", "200.59"),
        (SERVICES, "What is the timeout?", "Importer", "90 seconds"),
    ],
)
def test_a_question_that_fits_several_things_is_asked_back(library, folder, files, question, reply, fact):
    library.add(folder(files))
    asked = library.ask(question)
    titles = [text.partition("\n")[0].removeprefix("# ") for text in files.values()]
    assert (asked.status, asked.claims, len(asked.choices)) == ("clarify", (), 2)
    assert all(title in asked.text for title in titles)
    answer = library.ask(reply, session=asked.session)
    assert (answer.status, fact in answer.claims[0].text) == ("answered", True)


@pytest.mark.parametrize(
    ("files", "question"),
    [(WARRANTIES, "How long does the kettle warranty last?"), (MERCURIES, "Mass of the planet Mercury?")],
)
def test_a_question_that_names_one_of_them_is_not(library, folder, files, question):
    library.add(folder(files))
    assert library.ask(question).status == "answered"


@pytest.mark.parametrize("model", [None, ScriptedModel("The refund window is 30 days.")])
def test_sources_that_disagree_are_both_shown_with_their_dates(open_library, folder, model):
    page = "---\ndate: {0}-03-01\n---\n# Policy {0}\n\n## Refunds\n\nThe refund window is {1} days."
    library = open_library(model)
    library.add(folder({"old.md": page.format(2023, 30), "new.md": page.format(2025, 14)}))
    text = library.ask("What is the refund window?").text.partition("The sources disagree.")[2]
    assert text.index("2025-03-01") < text.index("14 days") < text.index("2023-03-01") < text.index("30 days")


TOOLS = {
    "a.md": "# Files\n\n## `tree.prune(path)`\n\nDelete a folder recursively, from `path`.",
    "b.md": "# Tips\n\nWipe the screen. Contents scroll away.",
}
IN_OTHER_WORDS = "How do I wipe a folder with contents?"


def test_with_weak_evidence_a_name_that_the_model_guesses_is_looked_up(open_library, folder):
    library = open_library(ScriptedModel("`tree.prune('x')`: removes"), min_confidence=0.9)
    library.add(folder(TOOLS))
    library.ask(IN_OTHER_WORDS)
    assert ("neighbours", {"name": "tree.prune()", "k": 1}) in calls(library)


def test_corrections_can_be_turned_off(open_library, folder):
    library = open_library(ScriptedModel("`tree.prune('x')`: removes"), min_confidence=0.9, corrections=0)
    library.add(folder(TOOLS))
    assert "rewrite" not in [step.action for step in library.ask(IN_OTHER_WORDS).steps]


def test_with_weak_evidence_a_strong_model_writes_new_queries(open_library, folder):
    rewrite = json.dumps({"queries": ["delete folder recursively"]})
    strong = ScriptedModel(rewrite, "`tree.prune` can delete a folder recursively.", name=STRONG)
    library = open_library(strong=strong, critique="never", min_confidence=0.9)
    library.add(folder(TOOLS))
    answer = library.ask(IN_OTHER_WORDS)
    assert queries(library) == [IN_OTHER_WORDS, "delete folder recursively"]
    assert answer.text == "`tree.prune` can delete a folder recursively. [1]"


def test_the_rest_of_a_long_section_is_read(open_library, folder):
    filler = "\n\n".join(f"Remark {n} concerns nothing much at all, and takes some room." for n in range(4))
    text = f"# Guide\n\n## Setup\n\nLibrary logging is set up so:\n\n{filler}\n\nAttach a `NullHandler`."
    library = open_library(passage_tokens=40, overlap_tokens=0)
    library.add(folder({"a.md": text}))
    library.ask("How is library logging set up?")
    assert "read_section" in [name for name, _ in calls(library)]


def test_a_brief_answer_that_the_reader_finds_needs_no_model(asking):
    model = ScriptedModel("9")
    answer = asking(model, reader=PatternReader(r"\b8\b")).ask(QUESTION, brief=True)
    assert (answer.text, answer.claims[0].verdict, model.prompts) == ("8 [1]", "supported", [])


def test_a_bare_yes_is_cited_but_unchecked_and_answers_only_a_yes_or_no_question(asking):
    library = asking(ScriptedModel("Yes."))
    [claim] = library.ask("Does the pool hold connections?", brief=True).claims
    assert (claim.text, claim.verdict, bool(claim.citations)) == ("Yes.", "unchecked", True)
    assert "Yes" not in library.ask(QUESTION, brief=True).text


def test_an_answer_brings_the_sources_own_example(asking):
    model = ScriptedModel("Change the pool size by calling `resize`.\n\n```python\npool.grow()\n```")
    answer = asking(model).ask("How do I change the pool size?")
    assert answer.claims[-1].text == "```python\npool.resize(rows[2])\n```"
    assert model.stopped_early


def test_below_the_confidence_asked_for_it_points_to_sections_and_claims_nothing(asking):
    answer = asking(ScriptedModel(RIGHT), min_confidence=1).ask(QUESTION)
    assert (answer.status, answer.claims) == ("unknown", ())
    assert "- Pool > Size [1]" in answer.text
    assert "8 connections" in answer.citations[0].quote


EDITIONS = {
    "a.md": "# Policy 2023\n\n## Approval\n\nTrips are approved by a line manager.",
    "b.md": "# Policy 2025\n\n## Approval\n\nThe finance director has approved trips since the merger.",
}


def test_editions_that_differ_in_any_words_are_both_shown_unless_one_is_named(library, folder):
    library.add(folder(EDITIONS))
    both = library.ask("Who approves trips?")
    assert all(part in both.text for part in ("disagree", "line manager", "finance director"))
    assert library.ask("shorter", session=both.session).text == both.text
    assert "line manager" not in library.ask("Who approves trips under the 2025 policy?").text


def test_small_talk_does_not_break_the_thread(asking):
    library = asking()
    session = library.ask(QUESTION).session
    library.ask("thanks", session=session)
    assert library.ask("put that in a list", session=session).text.startswith("- The pool holds 8")
