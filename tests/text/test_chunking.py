import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from tests.fakes import count_words
from wellread.core.documents import Document
from wellread.core.settings import Settings
from wellread.encoders import open_embedder
from wellread.text.blocks import scan
from wellread.text.chunking import Chunker
from wellread.text.inline import plain


def cut(markdown, size=60, overlap=0, title="Guide", count=count_words, kind="markdown", **fields):
    return Chunker(count, size, overlap).cut(Document("file:///g.md", title, markdown, kind, **fields))


def test_each_passage_carries_its_heading_path_and_anchor():
    passages = cut(
        "# Guide\n\nIntro.\n\n## Set up\n\nOne.\n\n### On `Linux` {#tux}\n\nTwo.\n\n## Set up\n\nThree."
    )
    assert [(p.context, p.anchor, p.text) for p in passages] == [
        ("Guide", "guide", "Intro."),
        ("Guide > Set up", "set-up", "One."),
        ("Guide > Set up > On `Linux`", "tux", "Two."),
        ("Guide > Set up", "set-up-1", "Three."),
    ]


def test_a_closed_section_gives_way_to_its_parent():
    passages = cut("## API {#api}\n\n### f() {#f}\n\nDoes.\n\n<!-- end: f -->\n\nAfter.")
    assert [(p.anchor, p.text) for p in passages] == [("f", "Does."), ("api", "After.")]


def test_a_passage_knows_its_page_and_lines():
    assert cut("<!-- page: 1 -->\n\nThe author's own comment.")[0].page is None
    pages = cut("<!-- page: 1 -->\n\nOne.\n\n<!-- page: 2 -->\n\nTwo.", kind="pdf")
    assert [(p.page, p.anchor) for p in pages] == [(1, "page=1"), (2, "page=2")]
    assert cut("# A\n\nOne\ntwo.", first_line=5)[0].lines == (7, 8)


def test_a_comment_in_code_is_not_a_heading():
    [passage] = cut('=== "Tab"\n\n    ```sh\n    # a comment\n    ```\n\n```\n# another\n```')
    assert passage.headings == ()


def test_code_that_fits_is_never_split():
    code = "```py\n" + "\n\n".join(f"x{n} = {n}" for n in range(12)) + "\n```"
    assert any(code in passage.text for passage in cut("Word. " * 20 + "\n\n" + code))


def test_long_code_is_fenced_again_in_each_passage():
    passages = cut("```py\n" + "\n".join(f"    x{n} = {n}" for n in range(80)) + "\n```")
    assert len(passages) > 3
    assert all(p.text.startswith("```py\n    x") and p.text.endswith("\n```") for p in passages)


def test_a_long_table_repeats_its_header():
    rows = [f"| r{n} | {n} |" for n in range(500)]
    passages = cut("| name | size |\n|---|---|\n" + "\n".join(rows))
    assert all(p.text.startswith("| name | size |\n|---|---|\n| r") for p in passages)
    assert [row for p in passages for row in p.text.split("\n")[2:]] == rows


def test_prose_is_cut_between_sentences_and_overlaps():
    first, second, *_ = cut(" ".join(f"This is sentence {n}." for n in range(40)), overlap=6)
    assert first.text.endswith("sentence 10.")
    assert second.text.startswith("This is sentence 10. This is sentence 11.")


def test_link_targets_take_no_room_and_are_kept():
    [passage] = cut(f"See [the guide](https://example.org/{'a/' * 200}).")
    assert passage.text == "See the guide."
    assert passage.links[0].label == "the guide"


def test_a_heading_with_nothing_under_it_can_still_be_found():
    assert [p.text for p in cut("## Gate code 4417\n\n## Next\n\nText.")] == ["Gate code 4417", "Text."]


word = st.one_of(
    st.sampled_from(
        ["the", "End.", "pool.max_size", "[a b](x.md)", "`c. D`", "连接超时。", "|", "#", "[", "\\", "é"]
    ),
    st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1, max_size=12),
    st.builds(lambda unit, times: unit * times, st.sampled_from(["x", "a-", "数"]), st.integers(50, 900)),
)
line = st.lists(word, min_size=1, max_size=40).map(" ".join)
lines = st.lists(line, min_size=1, max_size=12)
block = st.one_of(
    lines.map("\n".join),
    st.builds(lambda level, text: f"{'#' * level} {text}", st.integers(1, 6), line),
    lines.map(lambda code: "```py\n" + "\n".join(code) + "\n```"),
    lines.map(lambda code: "~~~\n" + "\n".join(code)),
    lines.map(lambda items: "\n".join(f"- {item}" for item in items)),
    lines.map(lambda items: "\n".join(f"    {item}" for item in items)),
    lines.map(lambda rows: f"| {rows[0]} |\n|---|\n" + "\n".join(f"| {row} |" for row in rows[1:])),
    st.sampled_from(["<!-- page: 2 -->", "<!-- end: x -->", "---", "Title\n====="]),
)
documents = st.lists(block, max_size=8).map("\n\n".join)


def check_cut(markdown, title, count, size, overlap):
    passages = cut(markdown, size, overlap, title, count)
    assert max(count([p.embedded_text for p in passages]), default=0) <= size
    covered = set()
    for passage in passages:
        assert passage.markdown[passage.lead :].startswith(markdown[passage.start : passage.end])
        covered.update(range(passage.start, passage.end))
    headings = {heading for passage in passages for heading in passage.headings}
    for found in scan(markdown):
        if found.kind in ("page", "end", "rule"):
            covered.update(range(found.start, found.end))
        elif found.kind == "heading":
            text = plain(found.label)
            if text in headings or [*filter(str.isalnum, text)] == [*filter(str.isalnum, title)]:
                covered.update(range(found.start, found.end))
    assert "".join(char for at, char in enumerate(markdown) if at not in covered).strip() == ""


@seed(1)
@settings(max_examples=200, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(documents, line, st.integers(30, 120), st.integers(0, 15))
def test_chunking_loses_no_text_and_keeps_to_its_size(markdown, title, size, overlap):
    check_cut(markdown, title, count_words, size, overlap)


@pytest.fixture(scope="module")
def real_embedder():
    return open_embedder(Settings())


@pytest.mark.models
@seed(2)
@settings(max_examples=100, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(markdown=documents, title=line)
def test_no_passage_passes_the_real_embedders_window(real_embedder, markdown, title):
    check_cut(markdown, title, real_embedder.count_tokens, real_embedder.window - real_embedder.overhead, 32)


@pytest.mark.models
def test_a_line_of_twenty_thousand_characters_is_cut_up_whole(real_embedder):
    for text in ("x" * 20_000, "a1-" * 7_000):
        passages = cut(text, 254, count=real_embedder.count_tokens)
        assert "".join(p.text for p in passages) == text
        assert max(len(p.text) for p in passages) < 4_000
        assert max(real_embedder.count_tokens([p.embedded_text for p in passages])) <= 254
