import pytest

from tests.agent.pool import GUIDE, QUESTION
from tests.fakes import ScriptedModel
from wellread import Finished, Started, UsageError, Wrote
from wellread.core.events import ModelFinished, ToolFinished


def test_a_citation_quotes_the_source_verbatim_and_links_to_its_section(asking):
    answer = asking(ScriptedModel("By default it holds 8 connections.")).ask(QUESTION)
    [citation] = answer.citations
    assert answer.text == "By default it holds 8 connections. [1]"
    assert citation.quote == "The pool holds [8 connections](limits.md) by default."
    assert (citation.uri.rpartition("/")[2], citation.lines, citation.kind) == (
        "pool.md#size",
        (5, 5),
        "passage",
    )
    assert [(claim.citations, claim.verdict) for claim in answer.claims] == [((1,), "supported")]
    assert (answer.status, answer.model, answer.usage.model_calls) == ("answered", "scripted", 1)


@pytest.mark.parametrize(
    "invention",
    [
        "The pool holds 64 connections by default.",
        "The pool holds `max_conns` connections by default.",
        "The pool holds Oracle connections by default.",
        "Sharding improves throughput considerably.",
    ],
)
def test_what_the_evidence_does_not_bear_out_is_never_shown(asking, invention):
    events = list(asking(ScriptedModel(f"It holds 8 connections. {invention}")).stream(QUESTION))
    assert [event.text for event in events if isinstance(event, Wrote)] == ["It holds 8 connections. [1]"]
    assert [event.dropped for event in events if isinstance(event, ModelFinished)] == [(invention.strip(),)]


@pytest.mark.parametrize("code", ["pool.grow(8)", ""])
def test_invented_code_is_never_shown(open_library, folder, code):
    library = open_library(ScriptedModel(f"It holds 8 connections.\n\n```python\n{code}\n```"))
    library.add(folder({"a.md": "The pool holds 8 connections."}))
    assert library.ask(QUESTION).text == "It holds 8 connections. [1]"


def test_a_number_is_not_true_for_being_in_the_question(asking):
    answer = asking(ScriptedModel("The pool holds 64 connections.")).ask("Does the pool hold 64 connections?")
    assert "64" not in answer.text


def test_when_the_first_sentence_fails_the_source_is_quoted(asking):
    answer = asking(ScriptedModel("It holds 64. Idle ones close after a minute.")).ask(QUESTION)
    assert answer.text.startswith("From “Pool > Size”:\n\nThe pool holds 8 connections")


def test_a_quote_that_lacks_the_questions_name_is_no_substitute_for_an_answer(asking):
    answer = asking(ScriptedModel("It holds 64.")).ask("Does the pool hold connections by default for Bread?")
    assert answer.status == "unknown"


def test_the_models_own_marks_are_replaced_and_code_is_untouched(asking):
    reply = "Call `resize` to change the pool size [3], [1, 4] [9]:\n\n```python\npool.resize(rows[2])\n```"
    answer = asking(ScriptedModel(reply)).ask("How do I change the pool size?")
    assert "```python\npool.resize(rows[2])\n```" in answer.text
    assert not any(mark in answer.text for mark in ("[3]", "[1, 4]", "[9]"))
    assert [citation.n for citation in answer.citations] == [1, 2]


def test_events_start_stream_and_finish(asking):
    events = list(
        asking(ScriptedModel("It holds 8 connections. Idle ones close after a minute.")).stream(QUESTION)
    )
    written = [event.text for event in events if isinstance(event, Wrote)]
    assert isinstance(events[0], Started)
    assert isinstance(events[-1], Finished)
    assert len(written) == 2
    assert "".join(written) == events[-1].answer.text


def test_leaving_the_stream_stops_the_model(asking):
    model = ScriptedModel("It holds 8 connections. " + "Idle ones close after a minute. " * 5)
    events = asking(model).stream(QUESTION)
    next(event for event in events if isinstance(event, Wrote))
    events.close()
    assert model.stopped_early


def test_a_reply_cut_short_loses_its_fragment_and_is_marked(asking):
    answer = asking(ScriptedModel("It holds 8 connections. Idle ones", cut_off=True)).ask(QUESTION)
    assert (answer.text, answer.truncated) == ("It holds 8 connections. [1]", True)


def test_with_nothing_relevant_it_says_so_and_calls_no_model(asking):
    model = ScriptedModel("Canberra.")
    answer = asking(model).ask("what is the capital of australia?")
    assert (answer.status, answer.citations, model.prompts) == ("unknown", (), [])
    assert answer.text.startswith("I don't know.")


def test_a_name_that_is_nowhere_in_the_library_is_pointed_out(asking):
    library = asking()
    for question in ("Can the pool run on Heroku?", "Does the pool hold connections, with turbo_mode?"):
        answer = library.ask(question)
        assert (answer.status, "Nothing that I have read mentions `" in answer.text) == ("unknown", True)
    daring = asking(min_confidence=0.05).ask("Does the pool hold connections by default on Heroku?")
    assert (daring.status, daring.text.endswith("mentions `Heroku`.")) == ("answered", True)


def test_a_name_spelt_another_way_or_said_in_passing_is_not_unknown(library, folder):
    library.add(folder({"a.md": "The wifi login uses OAuth2, on Python 3.11, and the database."}))
    answer = library.ask("Hi, I am Bob. Which login uses OAuth on Python3 or Wi-Fi or the DB?")
    assert "mentions" not in answer.text


def test_one_row_does_not_borrow_the_figure_of_another(asking):
    answer = asking(ScriptedModel("The largest queue depth is 30.")).ask("What is the largest queue depth?")
    assert answer.claims[0].text.startswith("| Setting")


def test_a_small_models_sentence_that_is_stitched_from_two_sections_gives_way_to_quotes(asking):
    model = ScriptedModel("Calling `resize` closes 8 idle connections.")
    answer = asking(model).ask("How do I change the pool size and its connections?")
    assert "closes 8" not in answer.text
    assert "Idle ones close" in answer.text
    assert "calling `resize`" in answer.text


def test_a_full_stop_in_a_code_span_ends_no_sentence(open_library, folder):
    library = open_library(ScriptedModel("To stop, call `stop('Done. Go home.')` once."))
    library.add(folder({"a.md": "To stop, call `stop('Done. Go home.')` once."}))
    assert len(library.ask("How do I stop?").claims) == 1


def test_a_list_is_quoted_whole_and_comments_are_not(library, folder):
    text = "<!-- TODO: more supported databases -->\n\nSupported databases:\n\n1. MySQL\n2. Oracle\n3. SQLite"
    library.add(folder({"a.md": text}))
    answer = library.ask("Which databases are supported?")
    assert answer.text.startswith("Supported databases:\n1. MySQL\n2. Oracle\n3. SQLite")


def test_a_text_files_backslashes_and_hashes_are_text(library, folder):
    text = "Notes\n# The share is at \\\\files\\team\\_docs today."
    library.add(folder({"a.txt": text}))
    answer = library.ask("Where is the share?")
    assert answer.citations[0].quote == answer.claims[0].text == text.partition("\n")[2]


def test_an_empty_library_says_to_add_a_source(library):
    assert "add a source" in library.ask(QUESTION).text


def test_an_empty_question_is_wrong_usage(library):
    with pytest.raises(UsageError):
        library.stream("  ")


def test_without_a_model_it_quotes_sentences_code_and_rows(asking):
    library = asking()
    code = library.ask("How do I change the pool size?")
    assert "calling `resize`:\n\n```python\npool.resize(rows[2])\n```" in code.text
    row = library.ask("What is the largest queue depth?")
    assert row.claims[0].text == "| Setting | Largest |\n| --- | --- |\n| queue depth | 500 |"
    assert all(citation.quote in GUIDE for citation in code.citations + row.citations)
    assert (code.model, code.usage.model_calls) == ("none", 0)


def test_a_quote_from_the_middle_of_a_long_table_is_pinned_exactly(library, folder):
    text = "| name | size |\n|---|---|\n" + "\n".join(f"| part{n} | {n * 7} |" for n in range(300))
    library.add(folder({"parts.md": text}))
    [citation] = library.ask("size of part250").citations
    assert citation.quote == text[citation.pin.start : citation.pin.end] == "| part250 | 1750 |"
    assert citation.lines == (253, 253)


def test_evidence_keeps_to_its_budget(asking):
    model = ScriptedModel("8")
    asking(model, evidence_tokens=10).ask(QUESTION)
    assert "8 connections" in model.prompts[0]
    assert "Idle" not in model.prompts[0]


def test_plain_sends_whole_passages_and_marks_what_it_cannot_support(asking):
    model = ScriptedModel("It holds 64 connections.")
    answer = asking(model).ask(QUESTION, strategy="plain")
    assert "Bread needs flour" in model.prompts[0]
    assert (answer.text, answer.claims[0].verdict, answer.risk) == (
        "It holds 64 connections.",
        "contradicted",
        1,
    )


def test_brief_asks_in_the_same_words_under_every_strategy(asking):
    model = ScriptedModel("8")
    library = asking(model)
    answers = [library.ask(QUESTION, brief=True, strategy=strategy).text for strategy in ("auto", "plain")]
    assert answers == ["8 [1]", "8 [1]"]
    assert len({prompt.partition("Question:")[2] for prompt in model.prompts}) == 1


def test_from_adds_a_source_keeps_it_and_limits_the_question_to_it(asking, folder):
    library = asking()
    second = folder({"b.md": "The pool holds 99 connections."}, "second")
    assert library.ask(QUESTION, sources=second).text == "The pool holds 99 connections. [1]"
    assert len(library.status().sources) == 2


def test_a_run_cut_short_resumes_in_another_library_without_searching_again(asking, open_library):
    events = asking().stream(QUESTION, session="s1")
    started = next(events)
    next(event for event in events if isinstance(event, ToolFinished))
    events.close()
    answer = open_library(ScriptedModel("It holds 8 connections.")).resume(started.id)
    assert (answer.id, answer.session, answer.text) == (started.id, "s1", "It holds 8 connections. [1]")
    assert [step.action for step in answer.steps] == ["call_tool", "answer"]


def test_a_small_models_method_is_followed_by_the_names_that_it_left_out(open_library, folder):
    text = "A stuck job can be stopped at any time. Call `halt_job` for that. Nothing is lost."
    library = open_library(ScriptedModel("A stuck job can be stopped at any time."))
    library.add(folder({"jobs.md": f"# Jobs\n\n{text}"}))
    assert library.ask("How do I stop a stuck job?").text == (
        "A stuck job can be stopped at any time. [1]\n\nFrom “Jobs”:\n\nCall `halt_job` for that. [2]"
    )


def test_a_small_model_is_held_closer_to_the_sources_words_than_one_on_a_server(asking):
    free = "The pool keeps 8 connections ready."
    assert free not in asking(ScriptedModel(free)).ask(QUESTION).text
    assert asking(ScriptedModel(free), model="ollama:large").ask(QUESTION).text == f"{free} [1]"


def test_a_bare_yes_is_left_out_and_the_reason_after_it_is_kept(asking):
    answer = asking(ScriptedModel("Yes, you can. Idle ones close after a minute.")).ask("Do idle ones close?")
    assert answer.text.startswith("Idle ones close after a minute. [1]")


@pytest.mark.parametrize("reply", ["Yes", "Yes, alcohol is reimbursed."])
def test_a_yes_that_the_source_denies_is_not_shown(open_library, folder, reply):
    library = open_library(ScriptedModel(reply))
    library.add(folder({"a.md": "Alcohol is not reimbursed."}))
    assert (
        library.ask("Is alcohol reimbursed?", brief=reply == "Yes")
        .claims[0]
        .text.startswith("Alcohol is not")
    )


def test_a_claim_about_one_product_does_not_rest_on_anothers_manual(library, folder):
    page = "# {}\n\n## Warranty\n\nThe warranty lasts {} years."
    library.add(folder({"a.md": page.format("Kettle", 2), "b.md": page.format("Toaster", 5)}))
    verdicts = [library.check(f"The kettle's warranty lasts {years} years.").supported for years in (2, 5)]
    assert verdicts == [True, False]
