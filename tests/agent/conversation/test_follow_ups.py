import json
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.agent.conversation.talking import Model, turn, understood

RETRY = turn("How do I retry a failed call?")
KEY = turn("How do I set the API key for OpenAI?", "Set the `OPENAI_API_KEY` variable. [1]")
LOGGING = turn("How do I enable logging?")
NOTEBOOK = turn("Can I use run_sync in a notebook?", "No, `run_sync` cannot start a second loop. [1]")
MODELS = turn("Which models can stream?", "These can:\n\n- **Groq**, in beta [1]\n- Cohere [2]")
GROQ = turn("Does Groq support streaming?", "It does. [1]")


@pytest.mark.parametrize(
    ("last", "question", "meant"),
    [
        (RETRY, "And with a timeout?", "How do I retry a failed call with a timeout?"),
        (RETRY, "and if the server is down?", "How do I retry a failed call if the server is down?"),
        (RETRY, "How do I do that with Groq?", "How do I retry a failed call with Groq?"),
        (RETRY, "does that work offline?", "does retrying a failed call work offline?"),
        (RETRY, "Can I limit it?", "Can I limit retrying a failed call?"),
        (turn("How do I back up a library?"), "how do I restore it", "how do I restore a library"),
        (RETRY, "show me an example", "show me an example of how to retry a failed call"),
        (KEY, "What about Anthropic?", "How do I set the API key for Anthropic?"),
        (KEY, "no, I meant Azure OpenAI", "How do I set the API key for Azure OpenAI?"),
        (KEY, "And in Docker?", "How do I set the API key for OpenAI in Docker?"),
        (KEY, "Can I rotate it?", "Can I rotate the API key for OpenAI?"),
        (KEY, "Is that variable required?", "Is the variable `OPENAI_API_KEY` required?"),
        (LOGGING, "ok, and how do I turn it off", "how do I turn logging off"),
        (LOGGING, "What are the downsides?", "What are the downsides of logging?"),
        (LOGGING, "tell me more", "tell me more about logging"),
        (LOGGING, "How is tracing different?", "How is tracing different from logging?"),
        (LOGGING, "Any difference from Logfire?", "Any difference between logging and Logfire?"),
        (LOGGING, "and how do I disable?", "how do I disable logging?"),
        (LOGGING, "why?", "How do I enable logging? Why?"),
        (NOTEBOOK, "Why not?", "Why is it that `run_sync` cannot start a second loop?"),
        (NOTEBOOK, "What about run_stream?", "Can I use run_stream in a notebook?"),
        (NOTEBOOK, "What should I use instead?", "What should I use instead of run_sync?"),
        (MODELS, "How do I install the second one?", "How do I install Cohere?"),
    ],
)
def test_rules_resolve_a_plain_follow_up_without_a_model(last, question, meant):
    model = Model("Rubbish?")
    assert understood(question, [last], model).question == meant
    assert model.asked == []


@pytest.mark.parametrize(
    "question",
    [
        "How do I test agents?",
        "Also, how do I use Gemini?",
        "dependency injection",
        "Is it possible to stream structured output?",
        "How long does it take to index a site?",
        "What is a toolset and how do I use it?",
        "My agent hangs. How do I debug it?",
        "Can an agent call its tools in parallel?",
        "How do I write a tool that returns an image?",
        "What does this error mean: UnexpectedModelBehavior?",
        "What is `this` in JavaScript?",
        "Who approves the IT budget?",
        "How do I read a PDF that's on my disk?",
        "Does a with block on a sqlite3 connection close it afterwards?",
        "Who maintains this project?",
        "What is a function?",
        "How are Groq and Cohere different?",
        "In Logfire, how do I see spans?",
        "Wie installiere ich das Paket?",
    ],
)
def test_a_question_that_stands_alone_is_untouched_and_costs_nothing(question):
    model = Model("Rubbish?")
    assert understood(question, [RETRY, KEY], model).question == question
    assert model.asked == []


def test_the_subject_lasts_until_it_is_changed():
    turns = [turn("What is a toolset?")]
    for question in ["Can a plugin extend it?", "Is it cached?", "What is a sandbox?", "Is it safe?"]:
        turns.append(turn(question, understood=understood(question, turns).question))
    assert [turns[2].understood, turns[4].understood] == ["Is a toolset cached?", "Is a sandbox safe?"]


def test_a_model_settles_what_the_rules_doubt_and_they_stand_in_for_it():
    better = "How do I enable streaming in Groq?"
    assert understood("how do I enable it?", [GROQ], Model(f"{better}\nYou can …")).question == better
    assert understood("how do I enable it?", [GROQ]).question == "how do I enable streaming?"


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "\x1b[2J How do I enable streaming?",
        "To enable streaming, use Groq.",
        "How do I enable streaming in Azure?",
        "Does Groq support streaming?",
        "How do I enable it in Groq?",
        "How do I not enable streaming?",
        "What is Groq and how do I enable streaming?",
        "How do I enable " + "streaming " * 30 + "?",
    ],
)
def test_a_bad_rewrite_gives_way_to_the_rules(reply):
    assert understood("how do I enable it?", [GROQ], Model(reply)).question == "how do I enable streaming?"


CHOICES = tuple(f"How do I set the key for {name}?" for name in ("Azure OpenAI", "Groq", "OpenAI"))
ASKED_BACK = turn("How do I set the key?", "Which?", "clarify", CHOICES)


@pytest.mark.parametrize(
    ("reply", "place"),
    [("2", 1), ("#1.", 0), ("the second", 1), ("The last one", 2), ("the groq one", 1), ("OpenAI", 2)],
)
def test_a_reply_to_a_clarifying_question_becomes_the_choice(reply, place):
    assert understood(reply, [ASKED_BACK]).question == CHOICES[place]


@pytest.mark.parametrize("reply", ["7", "0", "not Groq", "the key", "What is Groq?"])
def test_a_reply_that_picks_nothing_is_not_taken_for_a_choice(reply):
    assert understood(reply, [ASKED_BACK]).question not in CHOICES


PIECES = """it its that that's those one ones the second and with without about what how why do I is use X
    difference more `a b` ` " ? . , - \\1 {x} 3 é 那"""
LINES = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=7).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(LINES, LINES, LINES, LINES)
def test_any_words_come_out_as_some_question(earlier, said, question, reply):
    assert understood(question, [turn(earlier, said)], Model(reply)).question.strip()


def test_rewrites_of_cast_turns_are_closer_to_the_reference(shared_data):
    def f1(*texts):
        ours, theirs = (Counter(re.findall(r"\w+", text.lower())) for text in texts)
        return 2 * (ours & theirs).total() / (ours + theirs).total()

    gains, turns = [], []
    for row in map(json.loads, (shared_data / "cast/turns.jsonl").read_text(encoding="utf-8").splitlines()):
        turns = turns if row["history"] else []
        meant = understood(row["question"], turns).question
        turns.append(turn(row["question"], understood=meant))
        gains.append(f1(meant, row["rewrite"]) - f1(row["question"], row["rewrite"]))
    assert sum(gains) / len(gains) > 0.03
