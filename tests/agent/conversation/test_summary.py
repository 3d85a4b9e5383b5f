import pytest

from tests.agent.conversation.talking import Model, turn, understood
from wellread.core.sessions import History

TURNS = [turn(f"How do I configure the plugin_{n} on a shared server?") for n in range(10)]


def test_nothing_is_summarised_within_the_budget():
    model = Model("plugin_1")
    assert (understood("What is Groq?", TURNS, model).summary, model.asked) == ("", [])


def test_a_model_summarises_the_last_summary_and_the_old_turns_since():
    model = Model('{"subjects": ["plugin_0", "Kubernetes", "shared_servers", "plug')
    found = understood("What is Groq?", History(tuple(TURNS), "backups", 20), model, budget=100)
    [(purpose, prompt)] = model.asked
    assert (purpose, found.summary, found.summarised) == ("summary", "plugin_0; shared servers; backups", 27)
    assert ["backups" in prompt, "plugin_6" in prompt, "plugin_7" in prompt] == [True, True, False]


@pytest.mark.parametrize("reply", [None, "", '{"subjects": ["a Linux server", ""]}', "Sure, happy to help!"])
def test_without_a_faithful_summary_the_latest_subjects_are_listed(reply):
    summary = understood("What is Groq?", TURNS, Model(reply), budget=100).summary
    assert summary.startswith("the plugin_6; a shared server; the plugin_5")
    assert len(summary) <= 100


def test_a_long_session_is_summarised_seldom_and_no_prompt_grows():
    model, history = Model(), History()
    for n in range(200):
        question = f"How do I configure plugin_{n}?"
        found = understood(question, history, model)
        if found.summarised:
            kept = history.turns[found.summarised - history.summarised :]
            history = History(kept, found.summary, found.summarised)
        history = History((*history.turns, turn(question)), history.summary, history.summarised)
    assert 3 < len(model.asked) < 10
    assert max(len(prompt) for _, prompt in model.asked) < 1400
