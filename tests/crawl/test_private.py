import pytest

from tests.crawl.reading import read
from tests.crawl.website import Answer, page, plain, redirect
from wellread.core.errors import UsageError
from wellread.crawl.private import PrivateHeaders


def test_headers_go_with_every_request_to_their_host_and_are_kept_nowhere(site, monkeypatch):
    monkeypatch.setenv(
        "WELLREAD_HEADERS", f"{site.host} Authorization: Bearer secret\n{site.host} X-Team: a b"
    )
    monkeypatch.setenv("WELLREAD_HEADERS_WIKI", "wiki.example.com Cookie: other")
    site.pages = {"/": page("Home", "a"), "/a": page("A")}
    reading = read(site.url)
    sent = {
        (asked.headers["Authorization"], asked.headers["X-Team"], asked.headers["Cookie"])
        for asked in site.requests
    }
    assert sent == {("Bearer secret", "a b", None)}
    assert "secret" not in f"{reading.found} {reading.notes}"


def test_headers_and_url_logins_never_follow_a_redirect_to_another_host(site, other_site, monkeypatch):
    monkeypatch.setenv("WELLREAD_HEADERS", f"{site.host} X-Key: secret")
    site.pages = {"/robots.txt": redirect(f"{other_site.url}/rules"), "/": redirect(f"{other_site.url}/")}
    other_site.pages = {"/": page("Home"), "/rules": plain("")}
    reading = read(f"http://ann:secret@{site.host}/")
    assert (site.headers_of("/")["X-Key"], site.headers_of("/")["Authorization"][:6]) == ("secret", "Basic ")
    assert {"/", "/rules"} <= set(other_site.paths)
    assert not any(asked.headers["X-Key"] or asked.headers["Authorization"] for asked in other_site.requests)
    assert "secret" not in f"{reading.reader.uri} {reading.found} {reading.notes}"


@pytest.mark.parametrize(
    "url",
    [
        "http://docs.example.com/",
        "https://docs.example.com:8443/",
        "https://a.docs.example.com/",
        "https://example.com/",
    ],
)
def test_headers_are_withheld_from_plain_http_other_ports_and_related_hosts(url, monkeypatch):
    monkeypatch.setenv("WELLREAD_HEADERS", "Docs.Example.com X-Key: secret")
    private = PrivateHeaders("https://docs.example.com/")
    assert (private.for_url("https://docs.example.com/a"), private.for_url(url)) == ({"x-key": "secret"}, {})


@pytest.mark.parametrize("line", ["Authorization: Bearer secret", "Cookie: a: secret", "example.com secret"])
def test_a_malformed_line_is_refused_without_being_shown(line, monkeypatch):
    monkeypatch.setenv("WELLREAD_HEADERS", line)
    with pytest.raises(UsageError, match="WELLREAD_HEADERS is malformed") as refusal:
        PrivateHeaders("https://example.com/")
    assert "secret" not in str(refusal.value)


def test_the_private_part_of_a_public_site_is_skipped_with_the_remedy(site):
    site.pages = {"/": page("Home", "admin"), "/admin": Answer(status=401)}
    reading = read(site.url)
    assert (reading.skipped, reading.failed) == ({"/admin": "access refused"}, {})
    assert f'WELLREAD_HEADERS="{site.host} ' in reading.notes
