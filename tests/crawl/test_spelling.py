import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.crawl.reading import reader_of
from wellread.core.errors import SourceError
from wellread.crawl import source_uri
from wellread.crawl.urls import normalise, resolve


@pytest.mark.parametrize(
    ("spelling", "uri"),
    [
        ("HTTP://Docs.Example.COM:80", "http://docs.example.com/"),
        ("https://example.com/a/./b/../c#top", "https://example.com/a/c"),
        (
            "https://example.com/%7eme/a b/é%2f?z=1&utm_source=x&a=2",
            "https://example.com/~me/a%20b/%C3%A9%2F?a=2&z=1",
        ),
        ("https://ann:secret@example.com/docs/", "https://example.com/docs/"),
        ("https://bücher.example/", "https://xn--bcher-kva.example/"),
        ("http://[::1]:8000/a;jsessionid=12", "http://[::1]:8000/a"),
        ("github.com/acme/manual", "git+https://github.com/acme/manual"),
        ("https://github.com/acme/manual.git", "git+https://github.com/acme/manual"),
        ("https://github.com/acme/manual/#install", "git+https://github.com/acme/manual"),
        ("https://secret@github.com/acme/manual/tree/v2/docs/", "git+https://github.com/acme/manual#v2:docs"),
        ("https://gitlab.com/acme/manual/-/tree/main", "git+https://gitlab.com/acme/manual#main"),
        ("https://gitlab.com/acme/tools/manual", "git+https://gitlab.com/acme/tools/manual"),
        ("https://github.com/acme/manual/wiki", "https://github.com/acme/manual/wiki"),
        ("https://ann:secret@git.example.com/manual.git", "git+https://git.example.com/manual.git"),
        ("git@example.com:acme/manual.git#next", "git@example.com:acme/manual.git#next"),
        ("git+ssh://git:secret@example.com:2222/manual", "ssh://git@example.com:2222/manual"),
    ],
)
def test_a_url_has_one_spelling_which_spells_itself(spelling, uri):
    assert source_uri(spelling) == uri
    assert source_uri(uri) == uri == reader_of(spelling).uri


def test_a_path_has_one_spelling_even_when_it_is_gone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    uri = (tmp_path / "my #1 docs").as_uri()
    spellings = ["my #1 docs", "./x/../my #1 docs/", "~/my #1 docs", uri, uri.replace("://", "://localhost")]
    assert {source_uri(spelling) for spelling in spellings} == {uri}


@pytest.mark.parametrize(
    "spelling",
    [
        "",
        "http://",
        "https://ann:secret/x@example.com/",
        "git+https://ann:secret#x@example.com/a",
        "https://ann:[secret@example.com:port/",
        "ftp://ann:secret@example.com/",
        "ssh://-oOption/manual.git",
    ],
)
def test_a_source_that_cannot_be_one_is_refused_without_its_password(spelling):
    with pytest.raises(SourceError) as refusal:
        reader_of(spelling)
    assert "secret" not in str(refusal.value)


@settings(derandomize=True, max_examples=500, database=None)
@given(
    st.lists(st.sampled_from([*"/.%?&=#:@[] \\é;a2", "..", "%2e", "%2F", "//", "http:", "\n"])).map("".join)
)
def test_any_link_resolves_to_nothing_or_to_a_url_that_is_already_normal(href):
    url = resolve("https://example.com/docs/page?x=1", href)
    assert url is None or normalise(url) == url
