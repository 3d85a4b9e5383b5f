from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.convert.pages import fences, markdown

CODE = "if a:\n\n    b(1)\n"


def test_spans_of_white_space_are_kept():
    assert (
        markdown('<pre><span>git</span><span class="w"> </span><span>pull</span></pre>')
        == "```\ngit pull\n```"
    )


@pytest.mark.parametrize(
    "markup",
    [
        "<pre>\nif a:\n\n    b(1)\n</pre>",
        "<pre>if a:<br><br>    b(1)</pre>",
        "<pre><div>if a:</div><div></div><div>    b(1)</div></pre>",
        "<pre><div>if a:</div><div><br></div><div>    b(1)</div></pre>",
        '<pre><span class="line">if a:</span>\n<span class="line"></span>\n'
        '<span class="line">    b(1)</span></pre>',
        '<pre><span class="token-line">if a:<br></span><span class="token-line">'
        '<span style="display:inline-block"></span><br></span>'
        '<span class="token-line">    b(1)<br></span></pre>',
        '<pre><span class="linenos">1</span>if a:\n<span class="linenos">2</span>\n'
        '<span class="linenos">3</span>    b(<span class="mi">1</span>)</pre>',
        '<pre><span style="user-select:none">1</span>if a:\n\n    b(1)</pre>',
        '<table class="highlighttable"><tr><td class="linenos"><pre>1\n2\n3</pre></td>'
        f"<td><pre>{CODE}</pre></td></tr></table>",
        f'<pre><table><tr><td class="rouge-gutter"><pre>1\n2\n3</pre><td><pre>{CODE}</pre></table></pre>',
        f'<div><pre><button>Copy</button><code>{CODE}</code></pre><button class="x">Copy</button></div>',
        f'<pre class="line-numbers"><code>{CODE}</code></pre>',
        f"<code><pre>{CODE}</pre></code>",
        "<div><code>if a:<br><br>    b(1)</code></div>",
        '<div class="fragment"><div class="line">if a:</div>\n<div class="line"></div>\n'
        '<div class="line">    b(1)</div></div>',
    ],
)
def test_code_is_as_a_reader_would_copy_it(markup):
    assert markdown(markup) == f"```\n{CODE}```"


@pytest.mark.parametrize(
    ("markup", "language"),
    [
        ('<pre><code class="hljs language-c++">x</code></pre>', "c++"),
        (
            '<div class="highlight-python3 notranslate"><div class="highlight"><pre>x</pre></div></div>',
            "python",
        ),
        ('<div class="language-toml highlight"><table><tr><td><div><pre>x</pre></div></table></div>', "toml"),
        ('<pre data-language="Rust">x</pre>', "rust"),
        ('<div class="highlight-default"><pre>x</pre></div>', ""),
        ('<body class="lang-en"><pre>x</pre>', ""),
    ],
)
def test_the_language_is_read_from_wherever_the_highlighter_put_it(markup, language):
    assert fences(markdown(markup)) == [(language, "x\n")]


def test_text_after_code_in_a_list_is_not_indented_into_code():
    page = "<ul><li>a<ul><li>b<ul><li>c<pre>x</pre><p>after</p></ul></ul></ul>"
    assert markdown(page).endswith("```\nx\n```\n\nafter")


_PLACES = [
    "{}",
    "<ol><li>Step<ul><li>{}</ul></ol>",
    "<blockquote><p>Said</p>{}</blockquote>",
    '<dl><dt id="t">Term<dd>{}</dl>',
    "<table><tr><th>A<th>B<tr><td>a<td>{}</table>",
    "<p><b><a href='/x'><span>{}</span></a></b>",
    "<aside>{}</aside>",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("ab \t\n`~#|<>&*\\-é\xa0").filter(str.strip), st.sampled_from(_PLACES))
def test_any_code_survives_character_for_character_wherever_it_is(code, place):
    page = place.format(f"<pre>\n{escape(code)}</pre>")
    assert fences(markdown(page)) == [("", code.removesuffix("\n") + "\n")]


def test_a_wiki_exports_code_keeps_its_language():
    markup = '<pre data-syntaxhighlighter-params="brush: java; gutter: false">int a;</pre>'
    assert fences(markdown(markup)) == [("java", "int a;\n")]
