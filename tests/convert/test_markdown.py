from datetime import UTC, datetime

import pytest

from tests.convert.reading import read


def line_of(document, words):
    return document.first_line + document.markdown[: document.markdown.index(words)].count("\n")


def test_markdown_is_kept_verbatim():
    source = "\n# Tea  \n\n* one\n\n\n\t<b>two</b> {x} \\#\n\n---\n"
    document = read("a.md", source)
    assert (document.markdown, document.first_line) == (source, 1)


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 'No'\ndate: 2025-03-14\nlang: no\ndescription: How to brew.\n---\n",
        '+++\ntitle = "No"\ndate = 2025-03-14\nlanguage = "no"\ndescription = "How to brew."\n+++\n',
        "---\r\nTitle: No\r\ndate: March 14, 2025\r\nlang: no\r\nsummary: How to brew.\r\n...\r\n",
    ],
)
def test_front_matter_becomes_metadata_and_lines_keep_their_numbers(front):
    document = read("a.md", f"{front}Boil the water.\n")
    assert (document.title, document.language) == ("No", "no")
    assert document.dated == datetime(2025, 3, 14, tzinfo=UTC)
    assert document.markdown == "How to brew.\n\nBoil the water.\n"
    assert line_of(document, "Boil") == 7


@pytest.mark.parametrize(
    "source", ["---\ntitle: [open\n---\nText\n", "---\nJust a rule.\n\n---\nText\n", "---\ntitle: a\nText\n"]
)
def test_broken_front_matter_stays_as_text(source):
    assert read("a.md", source).markdown == source


@pytest.mark.parametrize("date", ["03/04/2025", "soon", "2025-13-45", "12:30"])
def test_a_date_that_is_unclear_is_not_guessed(date):
    assert read("a.md", f"---\ndate: {date}\n---\nText").dated is None


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("# The `__init__` [file](x.md) {#init}\n", "The __init__ file"),
        ("```sh\n# a comment\n```\n# Real ![badge](b.svg)\n", "Real"),
        ("Underlined\n===\n", "Underlined"),
        ('<h1 align="center">Tea &amp; cake</h1>\n', "Tea & cake"),
        ("## Opening\n\ntext\n", "Opening"),
        ("## Opening\n\n### Part\n", "Opening"),
        ("## Introduction\n\ntext\n\n## Steps\n", "guide"),
        ("text\n\n## Later\n", "guide"),
        ("# C#\n", "C#"),
    ],
)
def test_the_title_is_the_first_heading_without_its_markup(source, title):
    assert read("guide.md", source).title == title


def test_an_embedded_image_is_not_indexed_as_text():
    assert read("a.md", f"![plot](data:image/png;base64,{'iVBO' * 500})").markdown == (
        "![plot](data:image/png;base64,…)"
    )


MDX = """\
import Tabs from '@theme/Tabs';
import {
  TabItem,
} from '@theme/TabItem';
export const meta = {

  tags: ['a'],
};

# Install {/* #setup */}

{/* a note
to authors */}
<Tabs groupId="os">
  <TabItem
    value="linux"
    label="Linux"
    onClick={() => { go(a > b) }}>

```jsx
import Widget from 'widget';
<Widget label="kept" />
```

  </TabItem>
  <TabItem value="windows">Run `<Setup />` twice.</TabItem>
</Tabs>

<Callout type="warning" title="Careful">Back up first.</Callout>

:::tip
import the data when 1 < 2.
:::

<Card title="Next" href="/next" description="What to read now." />
"""


def test_mdx_loses_its_javascript_and_keeps_what_a_reader_sees():
    document = read("a.mdx", MDX)
    assert [line.strip() for line in document.markdown.splitlines() if line.strip()] == [
        "# Install {#setup}",
        "**Linux**",
        "```jsx",
        "import Widget from 'widget';",
        '<Widget label="kept" />',
        "```",
        "**windows** Run `<Setup />` twice.",
        "**Warning: Careful** Back up first.",
        ":::tip",
        "import the data when 1 < 2.",
        ":::",
        "**[Next](/next)** What to read now.",
    ]
    assert document.title == "Install"
    assert line_of(document, "Back up") == MDX[: MDX.index("Back up")].count("\n") + 1


def test_components_on_one_line_do_not_run_together():
    assert read("a.mdx", '<Tab label="A">one</Tab><Tab label="B">two</Tab>').markdown == "**A** one **B** two"


def test_an_export_whose_brackets_never_balance_swallows_no_text():
    assert "The text." in read("a.mdx", "export const sad = ':(';\n\nThe text.\n").markdown


def test_every_page_of_a_real_manual_matches_its_file_line_for_line(shared_data):
    paths = [path for path in (shared_data / "pydantic-ai-docs").rglob("*.md") if path.stat().st_size]
    assert paths
    for path in paths:
        document = read(path.name, path.read_bytes())
        lines = path.read_text(encoding="utf-8").split("\n")[document.first_line - 1 :]
        assert document.markdown.split("\n")[2:] == lines[2:], path
