from wellread.text.surroundings import REACH, around


def sides_of(quote, markdown):
    return around(markdown, start := markdown.index(quote), start + len(quote))


def test_a_quote_comes_with_whole_blocks():
    far = f"```\n{'x = 1' * REACH}\n```"
    assert sides_of("Two.", f"{far}\n\n# Near\n\nOne. Two. Three.\n\n{far}") == ("# Near\n\nOne. ", " Three.")


def test_a_row_deep_in_a_table_comes_with_the_header_and_whole_rows():
    table = "| Name |\n| --- |\n" + "\n".join(f"| Person {n} |" for n in range(1000))
    before, after = sides_of("| Person 500 |", table)
    assert before.startswith("| Name |\n| --- |\n| Person 4") and after.endswith(" |")
    assert len(before + after) < 2.1 * REACH
