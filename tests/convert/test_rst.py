from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.convert.pages import fences, rows
from wellread.convert import rst
from wellread.core.errors import Unreadable
from wellread.core.settings import Settings
from wellread.core.sources import Resource


def read(text):
    (document,) = rst.convert(Resource("file:///docs/a.rst", "a.rst", dedent(text).encode()), Settings())
    return document


def markdown(text):
    return read(text).markdown.strip()


def test_titles_take_their_levels_from_the_order_of_their_adornments():
    document = read("""
        =======
         Pools
        =======

        .. _pool_sizes:

        Sizes
        =====

        Too small?
        ----------

        Timeouts
        ========
        """)
    assert document.title == "Pools"
    assert document.markdown.strip().split("\n\n") == [
        "# Pools {#pools}",
        "## Sizes {#pool-sizes}",
        "### Too small? {#too-small}",
        "## Timeouts {#timeouts}",
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("``a * b`` and *this* and **that**", "`a * b` and *this* and **that**"),
        (":func:`~acme.pool.open` and :class:`the pool <acme.Pool>`", "`open()` and the pool"),
        (":made-up:`kept` and :pep:`8`", "`kept` and PEP 8"),
        ("`Acme <https://acme.test/>`_ sells", "[Acme](https://acme.test/) sells"),
        ("Ask Acme_ now\n\n.. _acme: https://acme.test/", "Ask [Acme](https://acme.test/) now"),
        ("Ask `them`__ now\n\n__ https://acme.test/", "Ask [them](https://acme.test/) now"),
        ("Use |name|\n\n.. |name| replace:: *Acme* |name|", "Use *Acme* |name|"),
        (r"from_ and \*args and 2 * 3 <b>", "from_ and *args and 2 * 3 <b>"),
        ("Yes [1]_\n\n.. [1] Mostly.", "Yes [1]\n\n[1] Mostly."),
        (".. a comment\n   of two lines\n\nText", "Text"),
    ],
)
def test_inline_markup_is_reduced_to_what_a_reader_sees(source, expected):
    assert markdown(source) == expected


def test_a_reference_to_a_label_shows_its_sections_title():
    assert markdown("See :ref:`s`.\n\n.. _s:\n\nPool sizes\n==========").startswith("See Pool sizes.")


def test_code_keeps_its_indentation_and_language():
    text = markdown("""
        .. highlight:: c

        Call it::

            if (a)

                b(*p);

        1. Then:

           .. code-block:: toml
              :linenos:
              :caption: acme.toml

              [pool]
                size = 8

        >>> 1 < 2
        True
        """)
    assert fences(text) == [
        ("c", "if (a)\n\n    b(*p);\n"),
        ("toml", "[pool]\n  size = 8\n"),
        ("pycon", ">>> 1 < 2\nTrue\n"),
    ]
    assert "Call it:\n" in text
    assert "**acme.toml**" in text


def test_lists_fields_and_definitions_keep_their_shape():
    text = markdown("""
        * One
          line

          #. a
          #. b

        size
            How many.

        :Default: 8

        --fast  Skips checks.
        """)
    assert text.split("\n\n") == [
        "- One line\n  1. a\n  2. b",
        "**size:** How many.",
        "**Default:** 8",
        "`--fast`: Skips checks.",
    ]


@pytest.mark.parametrize(
    "source",
    [
        """
        +--------+-------+
        | Region | Units |
        +========+=======+
        | 北 | x | 4     |
        |        +-------+
        |        | 9     |
        +--------+-------+
        """,
        """
        ======  =====
        Region  Units
        ======  =====
        北 | x  4
        北 | x  9
        ======  =====
        """,
        """
        .. list-table::
           :header-rows: 1

           * - Region
             - Units
           * - 北 | x
             - 4
           * - 北
               | x
             - 9
        """,
        """
        .. csv-table::
           :header: "Region", "Units"

           "北 | x", 4
           北 | x, 9
        """,
    ],
)
def test_every_kind_of_table_gives_its_rows(source):
    assert rows(markdown(source)) == [["Region", "Units"], ["北 | x", "4"], ["北 | x", "9"]]


def test_a_table_whose_borders_do_not_meet_is_kept_as_it_is_drawn():
    assert fences(markdown("+---+\n| too wide |\n+---+")) == [("", "+---+\n| too wide |\n+---+\n")]


def test_api_entries_are_sections_under_the_anchors_that_sphinx_gives():
    text = markdown("""
        .. module:: acme

        .. class:: Pool(size=8)

           .. method:: close(*, wait=True)

              Ends it.

              .. versionadded:: 2.1
        """)
    assert text.split("\n\n")[:4] == [
        "## `class Pool(size=8)` {#acme.Pool}",
        "### `close(*, wait=True)` {#acme.Pool.close}",
        "Ends it.",
        "New in version 2.1.",
    ]


def test_glossary_terms_are_sections():
    assert markdown(".. glossary::\n\n   idle time\n      Unused.").startswith(
        "## idle time {#term-idle-time}"
    )


def test_an_admonition_may_start_on_its_own_line():
    assert markdown(".. warning:: Back up\n   first.") == "**Warning:** Back up first."


def test_an_unknown_directive_keeps_its_text():
    assert markdown(".. made-up:: Opening\n   :colour: red\n\n   The *body*.") == "Opening\n\nThe *body*."


def test_tables_of_contents_and_index_entries_are_dropped():
    assert (
        markdown("Text\n\n.. toctree::\n   :maxdepth: 2\n\n   install\n\n.. index:: single: pool") == "Text"
    )


@pytest.mark.parametrize(
    "directive",
    ["include:: {}", "literalinclude:: {}", "raw:: html\n   :file: {}", "csv-table::\n   :file: {}"],
)
def test_other_files_are_named_in_a_note_and_never_read(directive, tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("gate code 4417")
    document = read(f"Text\n\n.. {directive.format(other)}")
    assert document.markdown == "Text\n"
    assert str(other) in document.notes[0]


def test_deep_nesting_is_refused_by_the_name_of_the_limit():
    with pytest.raises(Unreadable, match="max_nesting"):
        read("* " * 1000 + "text")


_LINES = [
    "",
    "* {}",
    "1. {}",
    "{}::",
    "====",
    "== ==",
    "+--+",
    "| {} |",
    ":a: {}",
    ".. note:: {}",
    "`{}",
    "{}",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["", "  ", "     "]), st.sampled_from(_LINES))))
def test_no_word_is_lost_however_the_lines_are_jumbled(lines):
    written = [margin + form.format(f"w{number}w") for number, (margin, form) in enumerate(lines)]
    text = markdown("\n".join(written)).replace(" ", "").replace("|", "")
    assert [line for number, line in enumerate(written) if "w" in line and f"w{number}w" not in text] == []
