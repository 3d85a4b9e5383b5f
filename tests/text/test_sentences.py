import pytest

from wellread.text.inline import links, plain
from wellread.text.sentences import sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["The default is 8.", "It can be raised."],
        ["Use a pool, e.g. PgBouncer.", "psql can connect too."],
        ["Dr. J. Smith wrote v1.2.3 of it!", "Really?", "Yes."],
        ["1. Open the valve."],
        ["Call `a. B()` or see [one. Two](x.md).", "Then stop."],
        ['He said "stop."', "**Note** this."],
        ["A wrapped\nline goes on.", "Next."],
    ],
)
def test_prose_is_split_only_where_sentences_end(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_cjk_sentences_need_no_space():
    assert sentence_spans("连接超时。请重试。") == [(0, 5), (5, 9)]


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ('See [the guide](a_(b).md "Title").', "See the guide."),
        ("Raise [`Retry`][pkg.Retry] or [`Fail`][].", "Raise `Retry` or `Fail`."),
        ("[![Build](badge.svg)](ci.html)", "Build"),
        ("grid[i][j] and `[a](b)` and notes [1][2]", "grid[i][j] and `[a](b)` and notes [1][2]"),
        (r"\# not a heading, C:\temp", r"# not a heading, C:\temp"),
    ],
)
def test_plain_text_keeps_what_a_reader_sees(markdown, shown):
    assert plain(markdown) == shown


def test_links_in_code_are_not_links():
    assert [(link.target, link.label) for link in links("[a](x.md#y) `[b](z)`")] == [("x.md#y", "a")]
