"""`auto` chooses among the tools."""

import pytest

from tests.agent.office import ACME, FILES, REVENUE, called, kinds, step
from tests.fakes import ScriptedModel
from wellread import UsageError, User
from wellread.core.events import Decided


def route_of(library, question, **how):
    return next(
        e.choice for e in library.stream(question, **how) if isinstance(e, Decided) and e.about == "route"
    )


@pytest.mark.parametrize(
    ("question", "route"),
    [
        ("How many days of annual leave do staff get?", "documents"),
        ("Which company had the highest Q4 revenue?", "tables"),
        ("What is the diesel price today?", "web"),
        ("Who painted the Night Harbour?", "web"),
        ("How do I list all companies?", "documents"),
        ("What is 15% of 240?", "calculation"),
        ("A coat costs 80 and is cut by 25%. How much is it now?", "calculation"),
        ("What did I ask about the van earlier?", "recall"),
        (ACME, "several"),
        ("How many days of annual leave do staff get? Also, what is 12 * 7?", "several"),
    ],
)
def test_a_request_goes_where_its_answer_is(working, question, route):
    assert route_of(working(model="none"), question) == route


def test_a_description_is_looked_up_on_the_web_and_the_figure_in_a_table(working):
    library = working(REVENUE)
    answer = library.ask(ACME)
    assert answer.text == (
        "Acme bought the company Zenith Labs in March. [1]\n\n"
        "Where Company = 'Zenith Labs', Q4 Revenue is 4200. [2]"
    )
    assert kinds(answer) == ["web", "rows"] and REVENUE in answer.citations[1].quote
    assert "Question: What was the fourth-quarter revenue of Zenith Labs?" in library.chat.prompts[0]
    assert library.ask(ACME, brief=True).text == "4200 [1][2]"


def test_without_the_web_the_buyers_own_revenue_is_not_passed_off_as_the_answer(working):
    answer = working(REVENUE.replace("Zenith Labs", "Acme"), web_search=None).ask(ACME)
    assert answer.status == "unknown" and "9100" not in answer.text


def test_a_row_is_found_in_a_table_and_then_asked_about_on_the_web(working):
    library = working(
        'SELECT Company FROM companies ORDER BY "Q4 Revenue" LIMIT 1', "The founder of Orbit is Vela Norrin."
    )
    answer = library.ask("Who is the famous founder of the company with the lowest Q4 revenue?")
    assert "Vela Norrin" in answer.text and kinds(answer) == ["rows", "web"]


def test_a_failed_query_is_written_again_in_the_light_of_its_error(working):
    library = working("SELECT SUM(turnover) FROM companies", 'SELECT SUM("Q4 Revenue") FROM companies')
    assert library.ask("What is the total Q4 revenue?").text == "The total Q4 Revenue is 14000. [1]"
    assert 'no column turnover. companies has Company, Country, "Q4 Revenue"' in library.chat.prompts[1]


def test_no_figure_is_stated_when_every_query_fails(working):
    library = working(*(f"SELECT SUM(guess{n}) FROM companies" for n in "abcdef"))
    answer = library.ask("What is the total Q4 revenue?")
    assert answer.status == "unknown" and not answer.claims and len(library.chat.prompts) == 3


def test_with_no_model_a_row_is_quoted_but_nothing_is_summed(working):
    library = working(model="none", web_search=None)
    assert "| Orbit | Norway | 700 |" in library.ask("What is the Q4 revenue of Orbit?").text
    assert (
        library.ask("What is the total Q4 revenue?").text
        == "I don't know. Querying tables needs a chat model; choose one with --model."
    )


def test_a_sum_needs_no_model_and_no_search(working):
    answer = working().ask("What is 15% of 240?")
    assert (answer.text, called(answer), kinds(answer)) == ("15% of 240 = 36 [1]", ["calculate"], ["tool"])
    assert "zero" in working().ask("What is 1 / 0?").text


def test_a_figure_from_a_document_is_converted_to_the_unit_asked_for(working):
    answer = working(min_confidence=0.2).ask("The van carries what, in pounds?")
    assert "800 kg ≈ 1763.7 pounds" in answer.text.replace(",", "") and kinds(answer) == ["passage", "tool"]


def test_a_question_that_the_documents_answer_is_not_sent_to_the_web(working, web):
    assert "25 days" in working().ask("How many days of annual leave do staff get?").text
    assert web.queries == []


def test_a_page_is_fetched_when_its_snippet_is_not_enough(working, web):
    answer = working().ask("How many floors has the Glass Tower?")
    assert "61 floors" in answer.text and "/tower" in web.fetched


def test_a_private_page_is_not_fetched_unless_it_is_allowed(working, web):
    answer = working(web_allow=()).ask(f"How many floors does {web.url.rstrip('/')}/tower give?")
    assert answer.status == "unknown" and "web_allow" in answer.text and web.fetched == []


def test_the_web_is_off_until_it_is_set_up(working):
    library = working(web_search=None, web_allow=())
    assert called(library.ask("What is the diesel price today?")) == ["search"]
    assert "web" not in {each.group for each in library.tools()}


def test_a_search_engine_that_fails_is_mentioned(working, web):
    answer = working(web_search=f"{web.url.rstrip('/')}/missing/").ask("What is the diesel price today?")
    assert answer.status == "unknown" and "The web could not be searched." in answer.text


@pytest.mark.parametrize("how", [{"tools": "documents,tables"}, {"tools": ["-web"]}])
def test_a_question_can_be_kept_from_a_tool(working, web, how):
    assert working().ask("What is the diesel price today?", **how).status == "unknown"
    assert web.queries == []


def test_a_question_about_one_source_stays_with_it_unless_told_otherwise(working, web, folder):
    library, source = working(), folder(FILES)
    assert library.ask("What is the diesel price today?", sources=source).status == "unknown"
    assert library.ask("What is the diesel price today?", sources=source, tools="web").status == "answered"


def test_a_question_cannot_use_a_tool_that_the_settings_leave_out(working, web):
    working(tools="-web").ask("What is the diesel price today?", tools="web")
    assert web.queries == []


def test_a_misspelt_tool_is_refused(working):
    with pytest.raises(UsageError, match="no tool 'wbe'; choose from documents, tables, web"):
        working().ask("Anything?", tools="wbe")


def test_a_word_problem_is_handed_over_to_the_model(working):
    answer = working(step("calculate", expression="80 - 25%"), step("answer")).ask(
        "A coat costs 80 and is cut by 25%. How much is it now?"
    )
    assert "= 60 [1]" in answer.text


def test_a_small_model_is_not_asked_to_search_again_for_what_the_documents_lack(working):
    library = working(step("answer"), web_search=None)
    assert library.ask("Who painted the Night Harbour?").status == "unknown"
    assert library.chat.prompts == []


def test_a_capable_model_takes_over_when_the_evidence_is_not_enough(working):
    library = working(
        step("search", query="van carries"),
        step("answer"),
        "The van carries 800 kg.",
        model="ollama:big",
        web_search=None,
    )
    assert library.ask("What is the payload limit?").text == "The van carries 800 kg. [1]"


def test_a_strong_model_chooses_the_steps_of_a_hard_question_from_the_start(working):
    strong = ScriptedModel(
        step("web_search", query="Which company Acme bought?"),
        step("tables", question="Q4 revenue of Zenith Labs"),
        REVENUE,
        step("answer"),
        "I don't know.",
    )
    answer = working("unused", strong=strong).ask(ACME)
    assert kinds(answer) == ["web", "rows"] and [each.action for each in answer.steps].count("step") == 3


def test_recall_finds_only_the_users_own_earlier_answers(working):
    library, ada = working(), User("ada")
    library.ask("How many days of annual leave do staff get?", user=ada)
    recalled = library.ask("What did I ask about leave earlier?", user=ada)
    assert (
        "you asked “How many days of annual leave do staff get?”" in recalled.text
        and "25 days" in recalled.text
    )
    assert library.ask("What did I ask about leave earlier?").status == "unknown"
    assert library.ask("What did I ask about penguins earlier?", user=ada).status == "unknown"


def test_removing_a_source_erases_the_answers_that_queried_reworked_or_recalled_it(working, folder):
    library = working('SELECT SUM("Q4 Revenue") FROM companies')
    first = library.ask("What is the total Q4 revenue?")
    assert "14000" in library.ask("Say that again", session=first.session).text
    assert "14000" in library.ask("What did I ask about revenue earlier?").text
    library.remove(folder(FILES))
    assert library.sessions() == []
