from tests.agent.office import step
from tests.fakes import ScriptedModel
from tests.server.serving import LEAVE
from tests.server.web.visiting import expect
from wellread.core.errors import ModelError

FACT = "Staff get 25 days of annual leave."


def test_a_sentence_shows_its_quote_in_the_source_and_the_conversation_is_kept_with_its_rating(served, visit):
    ada = visit(served)
    expect(ada.main).to_contain_text("2 documents from 1 source")
    turn = ada.ask(LEAVE)
    turn.locator(".claim", has_text=FACT).click()
    expect(ada.source.locator("mark")).to_have_text(FACT)
    expect(ada.source).to_contain_text("Ask your manager first.")
    ada.page.keyboard.press("Escape")
    expect(ada.source).to_be_hidden()
    expect(turn.get_by_role("button", name="Source 1")).to_be_focused()

    ada.press("Rate 2 stars")
    ada.type("What was wrong?", "No, staff get 30 days.", enter=True)
    expect(ada.page.get_by_text("Remembered: ")).to_contain_text("30 days")
    expect(ada.ask("How much does the van carry?").locator(".claim")).to_contain_text(["800 kg"])
    assert [len(session.answers) for session in served.library.sessions()] == [2]

    ada.press("New conversation")
    expect(ada.page.get_by_role("article")).to_have_count(0)
    ada.follow(LEAVE)
    expect(ada.page.get_by_role("article")).to_have_count(2)
    expect(turn.get_by_role("button", pressed=True)).to_have_accessible_name("Rate 2 stars")
    turn.locator("summary").click()
    expect(turn.get_by_role("list")).to_contain_text("Searching")


def test_steps_show_while_it_works_even_after_a_look_elsewhere_and_it_can_be_stopped(
    serve, guide, held, visit
):
    running = serve(held)
    running.library.add(guide)
    ada = visit(running)
    turn = ada.ask(LEAVE)
    expect(turn.get_by_role("listitem").filter(has_text="Searching")).to_contain_text("Leave policy")
    expect(turn.get_by_role("status")).to_have_text("Writing")

    ada.follow("Agent")
    expect(ada.card("State").locator("[aria-current]")).to_contain_text("Executing")
    ada.page.go_back()
    ada.press("Stop")
    expect(turn).to_contain_text("It was cut short")
    expect(ada.page.get_by_role("button", name="Send")).to_be_visible()
    assert held.cancelled.acquire(blocking=False)

    # What it had is one claim that quotes three paragraphs.
    turn.locator(".claim", has_text=FACT).click()
    expect(ada.source.locator("mark")).to_have_text([FACT])
    ada.press("1, 2, 3 Leave policy")
    expect(ada.source.locator("mark")).to_have_count(3)
    expect(ada.source.locator("section")).to_have_count(1)


def test_an_unsupported_sentence_is_marked_and_a_failure_can_be_asked_again(serve, guide, visit):
    running = serve(
        ScriptedModel(ModelError("The model is away."), f"{FACT} Contractors get 90 weeks in Peru.")
    )
    running.library.add(guide)
    ada = visit(running)
    ada.page.get_by_label("Strategy").select_option("Plain RAG")
    turn = ada.ask(LEAVE)
    expect(turn.get_by_role("alert")).to_contain_text("The model is away.")
    ada.press("Ask again")
    expect(turn.locator(".claim.unsupported")).to_have_text("Contractors get 90 weeks in Peru.")
    expect(turn.locator(".claim.supported")).to_have_text(FACT)
    ada.press("Unsupported")
    expect(ada.source).to_contain_text("Nothing that was found bears this sentence out.")


def test_a_choice_answers_a_question_that_was_asked_back(serve, folder, visit):
    running = serve()
    planet = "# Mercury (planet)\n\nThe mass of Mercury is 330 zettatonnes.\n"
    element = "# Mercury (element)\n\nThe mass of Mercury is 200 daltons.\n"
    running.library.add(folder({"planet.md": planet, "element.md": element}))
    ada = visit(running)
    choices = ada.ask("What is the mass of Mercury?").get_by_role("group", name="Choices")
    choices.get_by_role("button", name="element").click()
    expect(ada.page.get_by_role("article").nth(1).locator(".claim")).to_contain_text(["200 daltons"])


def test_a_call_runs_only_once_it_is_approved_in_the_conversation_or_on_the_agents_page(serve, guide, visit):
    sent = []

    def send_email(to: str) -> str:
        """Send an email to someone."""
        sent.append(to)
        return "queued"

    replies = step("send_email", to="bo"), step("answer"), step("send_email", to="c\u202ey"), step("answer")
    running = serve(ScriptedModel(*replies), functions=[send_email])
    running.library.add(guide)
    ada = visit(running)
    ada.page.get_by_label("Strategy").select_option("Step by step")
    turn = ada.ask("Send an email to bo.")
    expect(turn).to_contain_text('"to": "bo"')
    assert sent == []
    ada.press("Approve")
    expect(turn.locator(".claim")).to_contain_text(["queued"])

    expect(ada.ask("Send an email to cy.")).to_contain_text(r'"to": "c\u{202e}y"')
    ada.follow("Agent 1")
    ada.press("Deny", ada.card("Waiting for approval"))
    expect(ada.card("Waiting for approval")).to_be_hidden()
    assert (sent, running.library.approvals()) == (["bo"], [])
