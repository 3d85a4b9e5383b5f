from tests.convert.pages import markdown, rows


def table(contents):
    return markdown(f"<table>{contents}</table>")


def test_a_pipe_in_a_cell_adds_no_column():
    text = table("<tr><th>arg<th>type<tr><td>limit<td><code>int | None</code>")
    assert rows(text) == [["arg", "type"], ["limit", "`int | None`"]]


def test_a_merged_cell_is_repeated_in_each_of_its_rows():
    text = table('<tr><th>Region<th>Units<tr><td rowspan="2">North<td>4<tr><td>9')
    assert rows(text) == [["Region", "Units"], ["North", "4"], ["North", "9"]]


def test_stacked_headers_are_joined_by_column():
    text = table('<tr><th rowspan="2">Region<th colspan="2">Units<tr><th>May<th>June<tr><td>N<td>4<td>9')
    assert rows(text) == [["Region", "Units May", "Units June"], ["N", "4", "9"]]


def test_a_cell_across_the_whole_table_is_said_once():
    text = table('<tr><th>Key<th>Use<tr><td colspan="99">Editing<tr><td>x<td>Cut')
    assert rows(text) == [["Key", "Use"], ["Editing", ""], ["x", "Cut"]]


def test_a_table_with_headers_down_its_side_has_none_on_top():
    assert rows(table("<tr><th>Status<td>Base<tr><th>Since<td>2.4"))[1:] == [
        ["Status", "Base"],
        ["Since", "2.4"],
    ]


def test_the_caption_comes_first_and_the_footer_last():
    text = table("<caption>Sales</caption><thead><tr><td>A<td>B<tfoot><tr><td>sum<td>3<tbody><tr><td>x<td>3")
    assert text.startswith("**Sales**\n\n")
    assert rows(text) == [["A", "B"], ["x", "3"], ["sum", "3"]]


def test_paragraphs_in_a_cell_do_not_run_together():
    assert rows(table("<tr><th>A<th>B<tr><td>x<td><p>One</p><p>Two.</p><p>Three"))[1][1] == "One; Two. Three"


def test_code_in_a_cell_follows_its_row_and_the_table_resumes():
    header = "| Task | How |\n| --- | --- |"
    text = table("<tr><th>Task<th>How<tr><td>List<td>Run:<pre>ls |\n  wc</pre><tr><td>Stop<td>Wait")
    assert text == f"{header}\n| List | Run: |\n\n```\nls |\n  wc\n```\n\n{header}\n| Stop | Wait |"


def test_a_table_that_arranges_the_page_is_unwrapped_around_the_real_one():
    inner = "<table><tr><th>A<th>B<tr><td>1<td>2</table>"
    text = table(f"<tr><td><h1>Title</h1><td>Beside<tr><td><p>Text.</p>{inner}<td>")
    assert text == "# Title\n\nBeside\n\nText.\n\n| A | B |\n| --- | --- |\n| 1 | 2 |"


def test_one_column_of_entries_becomes_paragraphs():
    text = table("<tr><th><p>Operator<p>Meaning<tr><td><p><code>a || b</code><p>Joins them")
    assert text == "Operator / Meaning\n\n`a || b`\nJoins them"


def test_an_icon_in_a_cell_is_read_as_a_screen_reader_would():
    text = table('<tr><th>OS<th>Works<tr><td>BSD<td><svg></svg><span class="sr-only">Yes</span>')
    assert rows(text)[1] == ["BSD", "Yes"]


def test_absurd_spans_do_not_multiply_the_text():
    text = table("<tr><th>A" + '<tr><td rowspan="9999" colspan="9999">x' * 500)
    assert text.count("x") == 500


def test_malformed_spans_count_as_one():
    assert rows(table('<tr><th>A<th>B<tr><td colspan="wide">1<td rowspan="-2">2')) == [["A", "B"], ["1", "2"]]


def test_a_cell_with_only_an_icon_says_what_the_icon_means():
    icons = {
        '<svg role="img" aria-label="No"></svg>': "No",
        "<svg><title>Beta</title></svg>": "Beta",
        '<i class="fa fa-check"></i>': "✓",
        '<span><i class="bi bi-x"></i></span>': "✗",
        '<input type="checkbox" checked>': "[x]",
        '<button><svg aria-label="Copy"></svg></button>': "",
    }
    text = table("<tr><th>Feature<th>Pro" + "".join(f"<tr><td>SSO<td>{icon}" for icon in icons))
    assert [row[1] for row in rows(text)[1:]] == list(icons.values())


def test_a_table_made_of_roles_is_kept_by_row():
    text = markdown(
        '<div role="table"><div role="row"><b role="columnheader">Key</b><b role="columnheader">Use</b></div>'
        '<div role="rowgroup"><div role="row"><div role="cell">x</div><div role="cell">Cut</div></div></div>'
    )
    assert rows(text) == [["Key", "Use"], ["x", "Cut"]]
