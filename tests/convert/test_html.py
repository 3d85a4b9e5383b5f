from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.convert.pages import SITE, document, markdown
from wellread.core.errors import Unreadable


@pytest.mark.parametrize(
    ("markup", "title"),
    [
        ("<title>Install — Acme 2.1 documentation</title><h1>Install</h1>", "Install"),
        ("<title>io — Core tools — Acme</title><h1><code>io</code> — Core tools</h1>", "io — Core tools"),
        ("<title>Acme | Install</title><h1>Install</h1>", "Install"),
        ("<title>Install - Acme</title><h1>Acme</h1><h2>Install</h2>", "Install"),
        ("<title>Install | Acme</title><p>Text.</p>", "Install"),
        ('<title>Acme: » Install</title><meta property="og:site_name" content="Acme:">', "Install"),
        ("<title>Logging</title><h1>1. Overview</h1><h1>2. Levels</h1>", "Logging"),
        ("<h2>Only a heading</h2>", "Only a heading"),
        ("<p>Text.<svg><title>An icon</title></svg></p>", "page.html"),
    ],
)
def test_the_title_is_the_pages_own_without_the_sites(markup, title):
    assert document(markup).title == title


@pytest.mark.parametrize(
    "markup",
    [
        '<meta property="article:published_time" content="2020-01-01">'
        '<meta property="article:modified_time" content="2024-03-05T00:00:00Z">',
        '<script type="application/ld+json">{"datePublished": "2024-03-05"}</script>',
        '<meta http-equiv="last-modified" content="Tue, 05 Mar 2024 00:00:00 GMT">',
        '<article><header><time datetime="2024-03-05">Tuesday</time></header></article>',
        "<footer>Last updated on Mar 05, 2024.</footer>",
        "<footer>Last modified: <b>5 March 2024</b></footer>",
    ],
)
def test_the_date_is_when_the_page_says_it_last_changed(markup):
    assert document(markup).dated == datetime(2024, 3, 5, tzinfo=UTC)


def test_a_date_that_is_only_mentioned_or_is_malformed_is_not_the_pages():
    page = '<meta name="date" content="soon"><p>Support ends <time datetime="2030-01-01">then</time>.</p>'
    assert document(page).dated is None


def test_the_language_is_the_declared_one():
    assert document('<html lang="pt_BR"><p>Olá</p>').language == "pt-BR"
    assert document('<html lang="{{ lang }}"><p>Hi</p>').language is None


@pytest.mark.parametrize(
    "declaration",
    ['<meta charset="koi8-r">', '<meta http-equiv="Content-Type" content="text/html; charset=KOI8-R">'],
)
def test_the_pages_own_charset_is_used(declaration):
    assert markdown(f"{declaration}<p>Да</p>".encode("koi8-r")) == "Да"


def test_the_servers_charset_counts_for_more_than_the_pages():
    assert markdown('<meta charset="koi8-r"><p>Да</p>'.encode("cp1251"), charset="windows-1251") == "Да"


def test_xhtml_may_close_any_tag_in_place():
    page = '<html><head><title/><script src="a.js"/></head><body><a id="s"/><h1>Start</h1></body></html>'
    assert markdown(page, name="page.xhtml") == "# Start {#s}"


@pytest.mark.parametrize(
    "markup",
    [
        '<h2 id="setup">Set up<a class="headerlink" href="#setup">¶</a></h2>',
        '<section id="setup"><span id="old"></span><h2>Set up</h2></section>',
        '<div id="other"><span id="setup"></span><h2>Set up<a class="headerlink" href="#setup">#</a></h2>',
        '<div id="setup"><div class="titlepage"><div><div><h2>Set up</h2></div></div></div></div>',
        '<a name="setup"></a>\n<h2>Set up</h2>',
        '<p><a id="setup"></a></p><h2>Set up</h2>',
        '<h2><a name="setup">Set up</a></h2>',
        '<h2 id="setup">Set up<a href="#setup" aria-label="Direct link">&#8203;</a></h2>',
        '<h2 id="setup"><a href="#setup"><em>Set</em> up</a></h2>',
    ],
)
def test_a_heading_carries_the_anchor_that_links_to_it(markup):
    assert markdown(markup) == "## Set up {#setup}"


def test_a_later_heading_does_not_borrow_its_sections_anchor():
    assert markdown('<div id="a"><h2>One</h2><h3>Two</h3></div>') == "## One {#a}\n\n### Two"


def test_links_are_absolute_and_safe_between_parentheses():
    assert markdown('<p>See <a href="../api/f (x).html#a b">the <code>f</code> page</a>.</p>') == (
        "See [the `f` page](http://docs.test/api/f%20%28x%29.html#a%20b)."
    )


def test_links_follow_the_base_element():
    assert "(http://docs.test/v2/a.html)" in markdown('<base href="/v2/"><p>See <a href="a.html">a</a>.</p>')


@pytest.mark.parametrize("target", ["javascript:open()", "http://[broken", "data:text/plain,x"])
def test_a_link_that_leads_nowhere_keeps_its_label(target):
    assert markdown(f'<p>Press <a href="{target}">here</a>.</p>') == "Press here."


def test_a_figure_keeps_its_alt_text_and_caption():
    page = '<figure><img src="flow.png" alt="Data flow"><figcaption>Figure 1. Reads</figcaption></figure>'
    assert markdown(page) == f"![Data flow]({SITE}/flow.png)\n\nFigure 1. Reads"


def test_an_embedded_image_leaves_only_its_alt_text():
    assert markdown('<img src="data:image/png;base64,AAAA" alt="Data flow"><img src="x.gif">') == "Data flow"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("a<b> bold </b>word", "a **bold** word"),
        ("2<sup>31</sup> on the 1<sup>st</sup>", "2^31 on the 1st"),
        ('Yes<sup><a href="#fn1">1</a></sup>', "Yes[1]"),
        ("snake_case * 2 [sic] a|b", "snake_case * 2 [sic] a|b"),
        ("<code>a`b</code> <code>--</code><code>flag</code>", "`` a`b `` `--flag`"),
        ("cali&shy;bra&#8203;tion&nbsp;done", "calibration done"),
        ("one<br>two<br><br>three", "one\ntwo\n\nthree"),
        ("# not a heading<br>``` nor code", "\\# not a heading\n\\``` nor code"),
        ("<del>old</del> new", "~~old~~ new"),
        (
            '<span class="katex"><math><mi>x</mi><annotation encoding="application/x-tex">x^2</annotation>'
            '</math><span class="katex-html" aria-hidden="true">x2</span></span>',
            "$x^2$",
        ),
    ],
)
def test_text_is_written_cleanly(markup, expected):
    assert markdown(f"<p>{markup}</p>") == expected


def test_lists_nest_and_keep_their_numbers():
    page = '<ol start="3"><li>Three<ul><li>a<li>b</ul><li><p>Four</p></ol>'
    assert markdown(page) == "3. Three\n   - a\n   - b\n4. Four"


def test_a_task_list_says_what_is_done():
    page = '<ul><li><input type="checkbox" disabled checked> a<li><input type="checkbox" disabled> b</ul>'
    assert markdown(page) == "- [x] a\n- [ ] b"


def test_a_term_with_an_id_is_a_section_of_its_own():
    page = """<h2>Limits</h2><dl><dt id="max-size"><code>max_size</code></dt><dd><p>The most.</p></dd></dl>
        <p>All need a restart.</p>"""
    assert markdown(page).split("\n\n") == [
        "## Limits",
        "### `max_size` {#max-size}",
        "The most.",
        "<!-- end: max-size -->",
        "All need a restart.",
    ]


def test_a_method_is_a_section_within_its_class():
    page = """<h1>API</h1><dl><dt class="sig" id="Pool"><em>class </em>Pool(*args)</dt><dd>
        <dl><dt class="sig" id="Pool.close">close()<a class="viewcode-link">[source]</a></dt>
        <dd>Ends.</dd></dl></dd></dl>"""
    headings = [line for line in markdown(page).splitlines() if line.startswith("#")]
    assert headings == ["# API", "## `class Pool(*args)` {#Pool}", "### `close()` {#Pool.close}"]


def test_a_long_signature_is_shortened_in_its_heading_and_whole_beneath_it():
    signature = f"run({', '.join(f'option_{number}=None' for number in range(9))})"
    text = markdown(f'<dl><dt class="sig" id="run">{signature}</dt><dd>Runs.</dd></dl>')
    assert text.startswith(f"## `run(…)` {{#run}}\n\n`{signature}`\n\nRuns.")


def test_plain_terms_stay_with_their_definition():
    page = "<dl><dt>-n<dt>--dry-run<dd>Does nothing.<div></div></dd><div><dt>-v<dd>Says more.</div></dl>"
    assert markdown(page) == "**-n**, **--dry-run:** Does nothing.\n\n**-v:** Says more."


@pytest.mark.parametrize(
    "markup",
    [
        '<div class="admonition warning"><p class="admonition-title">Warning</p><p>Back up.</p></div>',
        '<div class="warning"><h3 class="title">Warning</h3><p>Back up.</p></div>',
        '<div class="alert"><div class="admonitionHeading_Gv"><svg></svg>Warning</div>Back up.</div>',
        "<details><summary>Warning</summary><p>Back up.</p></details>",
    ],
)
def test_an_admonitions_title_opens_its_text_and_is_no_heading(markup):
    assert markdown(markup) == "**Warning:** Back up."


def test_a_warning_with_a_title_of_its_own_is_still_called_one():
    page = '<div class="admonition warning"><p class="admonition-title">Disks</p><p>Back up.</p></div>'
    assert markdown(page) == "**Warning: Disks:** Back up."


@pytest.mark.parametrize(
    "markup",
    [
        '<ul role="tablist"><li role="tab">Linux<li role="tab">Windows</ul>'
        '<div><div role="tabpanel">./run.sh</div><div role="tabpanel" hidden>run.bat</div></div>',
        '<div class="tabbed-set"><input type="radio"><div class="tabbed-labels"><label>Linux</label>'
        '<label>Windows</label></div><div class="tabbed-content"><div class="tabbed-block">./run.sh</div>'
        '<div class="tabbed-block">run.bat</div></div></div>',
        '<input type="radio"><label class="sd-tab-label">Linux</label><div>./run.sh</div>'
        '<input type="radio"><label class="sd-tab-label">Windows</label><div>run.bat</div>',
        '<ul class="nav nav-tabs"><li><a href="#w">Windows</a><li><a href="#l">Linux</a></ul>'
        '<div class="tab-pane" id="l">./run.sh</div>'
        '<div class="tab-pane" id="w" style="display:none">run.bat',
        '<div><button role="tab">Linux</button><button role="tab">Windows</button>'
        '<div role="tabpanel">./run.sh</div><div role="tabpanel" hidden>run.bat</div></div>',
        '<div role="tabpanel" aria-label="Linux">./run.sh</div>'
        '<div role="tabpanel" aria-label="Windows" hidden>run.bat</div>',
    ],
)
def test_every_tab_is_kept_under_its_label(markup):
    assert markdown(markup) == "**Linux:** ./run.sh\n\n**Windows:** run.bat"


def test_tabs_within_tabs_and_after_them_get_their_own_labels():
    def tabs(**panels):
        strip = "".join(f'<li role="tab">{label}</li>' for label in panels)
        contents = "".join(f'<div role="tabpanel">{text}</div>' for text in panels.values())
        return f'<ul role="tablist">{strip}</ul><div>{contents}</div>'

    text = markdown(tabs(Linux=tabs(Intel="i", Arm="a"), Mac="m") + tabs(Pip="p", Uv="u"))
    assert text.split("\n\n") == [
        "**Linux**",
        "**Intel:** i",
        "**Arm:** a",
        "**Mac:** m",
        "**Pip:** p",
        "**Uv:** u",
    ]


@pytest.mark.parametrize("depth", [300, 200_000])
def test_deep_nesting_is_refused_by_the_name_of_the_limit(depth):
    with pytest.raises(Unreadable, match=r"more than 200 deep.*max_nesting"):
        document("<div>" * depth + "text")


def test_raising_the_limit_lets_a_deep_page_through():
    assert markdown("<div>" * 300 + "text", max_nesting=400) == "text"


def test_no_limit_is_high_enough_to_overflow_the_stack():
    with pytest.raises(Unreadable, match="nested too deeply"):
        document("<div>" * 5000 + "text", max_nesting=100_000)


@pytest.mark.parametrize(
    ("line", "count"), [("<p>line", 20_000), ("<li>line", 20_000), ("<font>line<br>", 900)]
)
def test_tags_left_open_are_not_deep_nesting(line, count):
    assert markdown(line * count).count("line") == count


_TAGS = "p div span b em a code ul ol li dl dt dd table tr td th h2 blockquote details summary figure sup"


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["<{}>", "</{}>", '<{} id="x">']), st.sampled_from(_TAGS.split()))))
def test_no_word_is_lost_in_any_tag_soup(tags):
    page = "".join(f"{form.format(tag)} w{number}w " for number, (form, tag) in enumerate(tags))
    text = markdown(page)
    assert [number for number in range(len(tags)) if f"w{number}w" not in text] == []
