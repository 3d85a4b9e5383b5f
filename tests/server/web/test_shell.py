from urllib.parse import urlencode

from tests.server.serving import LEAVE, ask, ok
from tests.server.web.visiting import PHONE, expect

MARKUP = "<img src=x onerror=alert(1)>"
BACKGROUND = "getComputedStyle(document.body).backgroundColor"
SIDEWAYS = (
    "[...document.querySelectorAll('html, main, .scroller')].some((e) => e.scrollWidth > e.clientWidth)"
)


def test_a_token_signs_in_as_its_user_until_it_is_revoked_or_they_sign_out(served, visit):
    first, second = served.library.create_token("bo"), served.library.create_token("cy")
    bo = visit(served, "sources")
    bo.refusals.append("status of 401")
    bo.type("Token", "wrong", enter=True)
    expect(bo.page.get_by_role("alert")).to_contain_text("This token is not known here.")
    bo.type("Token", first, enter=True)
    expect(bo.card("Library")).to_contain_text("2 documents")
    expect(bo.main.get_by_role("button")).to_have_count(0)  # adding, refreshing and removing are for admins
    assert bo.page.evaluate("localStorage.length") == 0

    bo.page.get_by_role("link", name="Agent").focus()
    served.library.revoke_token("bo")
    bo.page.keyboard.press("Enter")
    expect(bo.main).to_contain_text("Your token no longer works.")
    bo.page.get_by_label("Stay signed in").check()
    bo.type("Token", second, enter=True)
    expect(bo.page.get_by_label("Sidebar").get_by_text("cy", exact=True)).to_be_visible()
    assert bo.page.evaluate("Object.values(localStorage)") == [second]
    bo.press("Sign out")
    expect(bo.page.get_by_role("heading")).to_have_text("Sign in")
    assert bo.page.evaluate("localStorage.length + sessionStorage.length") == 0


def test_on_a_phone_every_page_fits_and_shows_markup_as_text(serve, folder, visit):
    running = serve()
    page = f"# Leave `{MARKUP}`\n\nStaff get 25 days of annual leave, `{MARKUP}` {'long' * 30}.\n"
    running.library.add(root := folder({"leave.md": page}))
    answer = ask(running.http, f"{LEAVE} {MARKUP}", strategy="plain")
    ask(running.http, f"Who won the chess tournament in Peru? {MARKUP}")
    ok(running.http.post("/v1/memory", json={"text": f"My sign is {MARKUP}"}))
    ada = visit(running, screen=PHONE)
    ada.press("Menu")
    ada.follow("Agent")
    expect(ada.page.get_by_label("Sidebar")).to_be_hidden()
    for place in [
        f"ask?session={answer['session']}",
        "agent",
        f"trace?id={answer['id']}",
        "agent/gaps",
        "sources/documents?q=leave",
        "agent/memory",
        f"document?{urlencode({'uri': (root / 'leave.md').as_uri()})}",
        "insights/traces",
    ]:
        ada.go(place)
        expect(ada.main).to_contain_text(MARKUP)
        assert (ada.main.locator("img").count(), ada.page.evaluate(SIDEWAYS)) == (0, False), place


def test_the_theme_is_kept_the_keyboard_works_and_a_lost_connection_is_explained(served, visit):
    ada = visit(served, scheme="dark")
    expect(ada.page.get_by_label("Question")).to_be_focused()
    by_night = ada.page.evaluate(BACKGROUND)
    ada.press("Theme: system")
    ada.page.reload()
    ada.page.get_by_role("button", name="Theme: light").focus()
    assert ada.page.evaluate(BACKGROUND) != by_night
    ada.page.keyboard.type("/van")
    expect(ada.page.get_by_label("Question")).to_have_value("van")

    ada.refusals.append("ERR_INTERNET_DISCONNECTED")
    ada.page.context.set_offline(True)
    ada.go("sources/documents")
    expect(ada.main.get_by_role("alert")).to_contain_text("The server does not answer.")
    ada.page.context.set_offline(False)
    ada.press("Try again")
    expect(ada.card("Documents")).to_contain_text("Leave policy")
