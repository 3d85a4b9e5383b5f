import pytest

from wellread import User
from wellread.core.users import OWNER
from wellread.search.browsing import Browser
from wellread.store.filters import Filters

PARAGRAPHS = "\n\n".join(f"Step {n} is to turn the Acme handle once more, and with care." for n in range(12))
FILES = {
    "pool.md": f"# Pool\n\n## `pool.resize(size)`\n\nSee [limits](limits.md).\n\n## Steps\n\n{PARAGRAPHS}",
    "limits.md": "# Limits\n\nThe largest size is 500.",
}


@pytest.fixture
def browse(open_library, folder):
    library = open_library(passage_tokens=40, overlap_tokens=0)
    library.add(folder(FILES), groups="staff")
    return lambda user=OWNER, **filters: Browser(library._searcher(user, Filters(**filters)))


@pytest.fixture
def steps(tmp_path):
    return f"{(tmp_path / 'docs' / 'pool.md').as_uri()}#steps"


def test_a_section_is_read_in_order_around_a_place(browse, steps):
    whole = browse().section(steps, None, 0, 20)
    assert "\n\n".join(item.text for item in whole) == PARAGRAPHS
    assert browse().section(steps, "Steps", whole[3].pin.start, 3) == whole[2:5]


def test_a_names_neighbours_are_its_definition_and_what_that_links_to(browse):
    definition, *others = browse().neighbours("pool.resize", 5)
    assert (definition.heading, definition.why.defines) == ("`pool.resize(size)`", "pool.resize")
    assert "Limits" in [item.title for item in others if item.why.path]
    assert browse().neighbours("pool.shrink", 5) == []


def test_the_subject_is_the_name_that_the_matching_passages_keep_using(browse):
    assert browse().subject("turn the handle") == "Acme"
    assert browse().subject("largest") is None


def test_nothing_is_read_that_a_search_would_not_show(browse, steps):
    for browser in (browse(User("visitor")), browse(paths=("limits.md",))):
        assert (browser.section(steps, None, 0, 5), browser.neighbours("pool.resize", 5)) == ([], [])
        assert browser.subject("turn the handle") is None
