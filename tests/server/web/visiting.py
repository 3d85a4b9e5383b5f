import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="the web app's tests need the browser extra")
expect = playwright.expect

DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}


class Visitor:
    """Someone at the app, who finds things by their roles and words."""

    def __init__(self, page):
        self.page, self.url = page, None
        self.main = page.get_by_role("main")
        self.source = page.get_by_role("complementary", name="Source", exact=True)
        self.refusals = []
        """Words of the failed requests that the test brings about, which the browser reports as errors."""
        self._errors = []
        self._listeners = {
            "console": lambda said: said.type == "error" and self._errors.append(said.text),
            "pageerror": lambda error: self._errors.append(error.stack),
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)

    def leave(self):
        """Leaves the tab as it was found. Gives the errors that were not expected."""
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)
        self.page.context.set_offline(False)
        if self.url:
            self.page.evaluate("localStorage.clear(), sessionStorage.clear()")
        self.page.goto("about:blank")
        return [error for error in self._errors if not any(words in error for words in self.refusals)]

    def go(self, place):
        self.page.goto(f"{self.url}/#/{place}")

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).click()

    def type(self, label, text, *, enter=False):
        field = self.page.get_by_label(label, exact=True).and_(self.page.locator("input, textarea"))
        field.fill(text)
        if enter:
            field.press("Enter")

    def card(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def ask(self, question):
        """Gives the turn."""
        self.type("Question", question, enter=True)
        return self.page.get_by_role("article").filter(has_text=question).last

    def download(self, name):
        with self.page.expect_download() as waited:
            self.press(name)
        return waited.value.suggested_filename, waited.value.path().read_text(encoding="utf-8")
