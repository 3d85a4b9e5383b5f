from tests.server.web.visiting import expect

MARKUP = "<img src=x onerror=alert(1)>"
BACKUPS = f"""# Backups

## Making backups

Backups are made every night by the scheduler. Each of the backups holds the whole catalog and its settings.
Old backups are deleted after thirty days, unless someone has pinned them.

## Restoring backups

Backups are restored with the restore command, while the server is stopped.
Restoring backups takes about a minute for each gigabyte of the catalog.

```sh
restore --label "{MARKUP}"
```
"""


def test_a_piece_has_an_outline_and_quotes_and_its_downloads_keep_text_as_text(serve, folder, visit):
    running = serve()
    running.library.add(folder({"backups.md": BACKUPS}))
    ada = visit(running, "write")
    ada.page.get_by_text("Tutorial", exact=True).click()
    ada.type("Topic", "Backups", enter=True)
    expect(ada.page.get_by_role("navigation", name="Outline")).to_contain_text("Restoring backups")
    ada.page.locator(".claim", has_text="every night").click()
    expect(ada.source.locator("mark").first).to_contain_text("every night")

    [run] = running.library.runs()
    text = running.http.get(f"/v1/answers/{run.id}").json()["text"]
    assert ada.download("Markdown") == ("backups.md", f"{text}\n")
    name, html = ada.download("HTML")
    assert (name, "<img" in html, "&lt;img src=x" in html) == ("backups.html", False, True)

    ada.follow("New piece")
    ada.card("Your pieces").get_by_role("link", name="Backups").click()
    expect(ada.page.get_by_role("article")).to_contain_text("thirty days")

    ada.follow("Check a draft")
    ada.type("Draft", "Backups are made every night by the scheduler. Backups cost 40 euros in Peru.")
    ada.press("Check")
    expect(ada.card("Result").locator(".claim.unsupported")).to_have_text("Backups cost 40 euros in Peru.")


def test_a_piece_shows_its_outline_while_it_is_drafted_and_can_be_cancelled(serve, folder, held, visit):
    running = serve(held)
    running.library.add(folder({"backups.md": BACKUPS}))
    ada = visit(running, "write")
    ada.type("Topic", "Backups", enter=True)
    expect(ada.page.get_by_role("list", name="Outline")).to_contain_text("Making backups")
    ada.press("Cancel")
    expect(ada.main).to_contain_text("Nothing was written.")
