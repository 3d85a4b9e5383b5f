import pytest

from tests.convert.pages import document, markdown

SENTENCE = "The pool opens connections as they are needed, and closes those that stay idle."
ARTICLE = f"<h1>Pools</h1><p>{SENTENCE}</p>"
CONVERTED = f"# Pools\n\n{SENTENCE}"
LINKS = '<ul><li><a href="a.html">Alpha</a><li><a href="b.html">Beta</a><li><a href="c.html">Gamma</a></ul>'
LONG_ARTICLE = ARTICLE + f"<h2>Sizes</h2><p>{SENTENCE}</p>"


@pytest.mark.parametrize(
    "page",
    [
        f"<div>Acme, since 1999</div><main>{ARTICLE}</main><div>All rights reserved</div>",
        f'<div>Acme</div><div role="main">{ARTICLE}</div>',
        f"<article>{ARTICLE}</article><section><p>First!</p></section>",
        f'<header><h1><a href="/">Acme</a></h1><p>Tools</p></header>{ARTICLE}<footer>Acme Ltd</footer>',
        f"<header><h1>Acme</h1></header>{ARTICLE}",
        f'<nav>{LINKS}</nav>{ARTICLE}<aside><h3>Popular</h3>{LINKS}</aside><div id="footer">Acme Ltd</div>',
        f'<div class="navheader"><table><tr><th>Part I<td><a href="a.html">Prev</a></table></div>{ARTICLE}',
        f'<main><ol class="breadcrumb"><li><a href="/">Docs</a><li>Pools</ol>{ARTICLE}</main>',
        f'<p><a href="/">Docs</a> &gt; <a href="/net">Network</a> &gt; Pools</p>{ARTICLE}',
        f'<img src="logo.png" alt="Acme">{LINKS}{ARTICLE}',
        f'{ARTICLE}<p><a href="a.html">« Previous</a> | <a href="b.html">Next »</a></p>',
        f'<main>{ARTICLE}<p><a href="https://git.test/edit">Edit this page</a></p></main>',
        f"<main>{ARTICLE}<footer>© 2024 Acme. Was this page helpful?</footer></main>",
        f'<div class="cookie-banner"><p>We use cookies.</p><button>Accept</button></div>{ARTICLE}',
        f'{ARTICLE}<form>Subscribe to our news <input name="email"></form>',
        f'{ARTICLE}<h2>Contents</h2>{LINKS}<h2>Guides</h2><div class="toctree-wrapper">{LINKS}</div>',
        f"{ARTICLE}<noscript>Enable JavaScript.</noscript><span hidden>Copied!</span><script>go()</script>",
        f"<title>Pools - Acme</title><div><h1>Pools</h1></div><main><p>{SENTENCE}</p></main>",
    ],
)
def test_only_the_article_is_left(page):
    assert markdown(page) == CONVERTED


def test_an_unmarked_outline_of_the_page_is_dropped():
    names = ["Open", "Close", "Reuse"]
    outline = "".join(f'<li><a href="#{name}">{name}</a>' for name in names)
    sections = "".join(f'<h2 id="{name}">{name}</h2><p>{SENTENCE}</p>' for name in names)
    assert "](" not in markdown(f"{ARTICLE}<ul>{outline}</ul>{sections}")


@pytest.mark.parametrize(
    "listing",
    [LINKS, f'<table class="indextable"><tr><td>{LINKS}</table>', f"<h2>A to G</h2>{LINKS}" * 5],
)
def test_a_contents_page_keeps_its_title_and_prose_but_no_links(listing):
    page = document(f"<h1>Guides</h1><p>Start here.</p>{listing}")
    assert (page.title, page.markdown) == ("Guides", "# Guides\n\nStart here.\n")


@pytest.mark.parametrize(
    "content",
    [
        f"<h2>See also</h2>{LINKS}",
        f"<aside><h2>See also</h2>{LINKS}</aside>",
        f"<p>These drivers can be pooled:</p>{LINKS}",
        '<ul><li><a href="a.html">Alpha</a> is the fastest<li><a href="b.html">Beta</a> is the safest</ul>',
        '<aside class="sidebar"><p>Alpha was the first of the drivers.</p></aside>',
        '<section id="navigation"><h2>Navigation</h2><p>Alpha moves you about.</p></section>',
        '<div id="pagination"><h2>Pagination</h2><p>Alpha returns pages.</p></div>',
        '<div id="cookie-consent"><h2>Cookie consent</h2><p>Alpha asks first.</p></div>',
        '<h3><button aria-expanded="false">Why?</button></h3><div id="why" hidden>Alpha is old.</div>',
        "<blockquote><p>Keep it small.</p><footer>Alpha's author</footer></blockquote>",
    ],
)
def test_content_that_looks_like_navigation_is_kept(content):
    assert "Alpha" in markdown(LONG_ARTICLE + content)


def test_a_short_page_keeps_its_further_reading():
    assert "Alpha" in markdown(f"<h1>Pools</h1><p>Moved.</p><h2>See also</h2>{LINKS}")


def test_a_page_of_links_to_other_sites_is_content():
    assert markdown("<h1>Tools</h1>" + LINKS.replace('href="', 'href="https://tools.test/')).count("](") == 3


@pytest.mark.parametrize(
    "page",
    [
        f"<nav>{LINKS}{ARTICLE}",
        f'<div class="sidebar">{ARTICLE}</div>',
        f'<form action="page.aspx"><input type="hidden">{ARTICLE}</form>',
        f"<main></main>{ARTICLE}",
        f"<header><h1>Pools</h1></header><p>{SENTENCE}</p>",
    ],
)
def test_an_article_survives_a_misleading_wrapper(page):
    assert markdown(page) == CONVERTED


def test_a_page_of_several_articles_keeps_them_all():
    assert (
        markdown(f"<main><article>{ARTICLE}</article><article>{ARTICLE}</article></main>").count(SENTENCE)
        == 2
    )
