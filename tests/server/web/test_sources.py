from tests.server.serving import LEAVE, ask
from tests.server.web.visiting import expect


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_an_empty_library_is_filled_by_address_and_by_upload_and_says_what_failed(
    serve, serve_folder, folder, visit
):
    url, _ = serve_folder(
        folder({"index.html": "<title>Pumps</title><h1>Pumps</h1><p>The pump moves water.</p>"})
    )
    running = serve(source_hosts=[url.split("/")[2]])
    ada = visit(running)
    ada.follow("Add a source")
    expect(ada.card("Library")).to_contain_text("No sources yet")

    ada.refusals.append("status of 403")
    ada.type("Address", "notes", enter=True)
    expect(ada.main.get_by_role("alert")).to_contain_text("source_folders")
    ada.type("Address", url, enter=True)
    expect(ada.card("Activity")).to_contain_text("1 added")
    expect(ada.card("Library")).to_contain_text("Fresh")

    ada.type("Only for groups", "hr, legal")
    ada.page.get_by_label("Choose files").set_input_files(
        [file("pay.md", b"# Pay\n\nPayday is the 25th.\n"), file("torn.pdf", b"%PDF-1.7 and no more")]
    )
    ada.card("Activity").get_by_text("1 could not be read").click()
    expect(ada.card("Activity").locator("details li")).to_contain_text("torn.pdf")
    expect(ada.card("Library").get_by_role("listitem").filter(has_text="pay.md")).to_contain_text("hr, legal")

    ada.press("Remove pay.md")
    ada.press("Cancel")
    assert running.library.status().documents == 2
    ada.press("Remove pay.md")
    ada.press("Remove")
    expect(ada.card("Library")).not_to_contain_text("pay.md")
    assert running.library.status().documents == 1


def test_a_refresh_shows_what_changed_and_which_answer_that_undid(served, guide, visit):
    ask(served.http)
    (guide / "leave.md").write_text((guide / "leave.md").read_text().replace("25 days", "230 days"))
    ada = visit(served, "sources")
    ada.press("Refresh docs now")
    expect(ada.card("Activity")).to_contain_text("1 updated")

    ada.follow("Changes")
    expect(ada.card("Changes")).to_contain_text("Leave policy Changed")
    ada.follow("Documents")
    expect(ada.card("Documents").get_by_role("listitem")).to_have_count(2)
    ada.type("Search", "van load", enter=True)
    ada.follow("Van › Load")
    expect(ada.page.get_by_role("article")).to_contain_text("It is parked outside.")

    ada.go("sources/stale")
    expect(ada.main.locator("del")).to_contain_text("25 days")
    expect(ada.main.locator("ins")).to_contain_text("230 days")
    ada.follow("Ask again")
    expect(ada.page.get_by_label("Question")).to_have_value(LEAVE)
