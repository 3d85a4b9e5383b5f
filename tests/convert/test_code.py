import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.convert.reading import read

SECTION = re.compile(r"^(#+) ([^\n]+) \{#L(\d+)\}\n\n(`{3,})\w*\n(.*?)\n\4$", re.MULTILINE | re.DOTALL)

PYTHON = '''\
"""Pots.

def not_a_function(): ```
"""
import os

# Why it exists.
@cache
def brew():
    def inner():
        pass


class Pot:
    size = 2

    async def fill(
        self,
    ):
        pass

LIMIT = 3
'''

SOURCES = {
    "a.py": (PYTHON, "a.py brew Pot Pot.fill a.py"),
    "old.py": (f"print 'old'\n{PYTHON}", "old.py brew Pot Pot.fill old.py"),
    "a.go": (
        "package pot\n\n// Pot holds tea.\ntype Pot struct {\n\tsize int\n}\n\n"
        "func (p *Pot) Fill(n int) error {\n\treturn nil\n}\n\nfunc New() *Pot { return nil }\n",
        "a.go Pot Pot.Fill New",
    ),
    "a.rs": (
        "#[derive(Debug)]\npub struct Pot {\n    size: u8,\n}\n\nimpl<'a> Fill for Pot {\n"
        "    /// Fills it.\n    pub async fn fill(&self) {\n        go();\n    }\n}\n",
        "Pot Pot Pot.fill",
    ),
    "a.ts": (
        "import x from 'x';\n\n/**\n * class Fake {\n */\nexport class Pot {\n  async fill(n: number): "
        "Promise<void> {\n    if (n) {\n      say(`\nfunction no() {\n`);\n    }\n  }\n  pour() {}\n}\n\n"
        "export const brew = async (n) => {\n  go();\n};\n",
        "a.ts Pot Pot.fill Pot.pour brew",
    ),
    "a.java": (
        "package tea;\n\npublic final class Pot {\n    private int size = size();\n\n    @Override\n"
        "    public List<String> fill(int n) throws Full {\n        return go(n);\n    }\n}\n",
        "a.java Pot Pot.fill",
    ),
    "a.cs": (
        "namespace Tea\n{\n    public class Pot\n    {\n        [Fact]\n        public void Fill()\n"
        "        {\n            Go();\n        }\n    }\n}\n",
        "a.cs Pot Pot.Fill",
    ),
    "a.c": (
        "#include <pot.h>\nint known(void);\n\nstatic int\nfill(struct pot *p)\n{\n#if A\n\tgo();\n#endif\n"
        "out:\n\treturn 0;\n}\n\nstruct pot *make(void) {\n\treturn 0;\n}\n",
        "a.c fill make",
    ),
    "a.rb": (
        "module Tea\n  class Pot\n    def full?\n      true\n    end\n  end\nend\n",
        "Tea Tea.Pot Tea.Pot.full?",
    ),
    "a.sh": ("set -e\n\n# Brews.\nbrew() {\n  echo hot\n}\n\nbrew\n", "a.sh brew a.sh"),
    "a.toml": ('name = "x"\n\n# The pot.\n[pot]\nsize = 2\n\n[[pot.cups]]\nn = 1\n', "a.toml pot pot.cups"),
    "a.sql": ("CREATE TABLE IF NOT EXISTS pots (id int);\ncreate view cups as select 1;\n", "pots cups"),
}


def assert_no_line_is_lost(source, markdown):
    lines, covered = source.split("\n"), []
    for *_, first, _, code in SECTION.findall(markdown):
        span = range(int(first) - 1, int(first) + code.count("\n"))
        assert code.split("\n") == lines[span.start : span.stop]
        covered += [place for place in span if lines[place].strip()]
    assert covered == [place for place, line in enumerate(lines) if line.strip()]


@pytest.mark.parametrize("name", SOURCES)
def test_code_is_split_at_definitions_and_no_line_is_lost(name):
    source, names = SOURCES[name]
    markdown = read(name, source).markdown
    assert [section[1] for section in SECTION.findall(markdown)] == names.split()
    assert_no_line_is_lost(source, markdown)


def test_comments_and_decorators_stay_with_their_definition():
    markdown = read("a.py", PYTHON).markdown
    assert "## brew {#L7}\n\n```python\n# Why it exists.\n@cache\ndef brew():" in markdown
    assert "### Pot.fill {#L17}" in markdown
    assert "```typescript\n/**\n * class Fake {" in read("a.ts", SOURCES["a.ts"][0]).markdown


def test_a_file_without_definitions_is_one_fence():
    document = read("package.json", '{\n  "name": "tea"\n}\n')
    assert (document.title, document.markdown) == ("package.json", '```json\n{\n  "name": "tea"\n}\n```')


def test_the_encoding_that_a_file_declares_is_used():
    assert "€" in read("a.py", "# coding: iso-8859-15\nprice = '5 €'\n".encode("iso8859-15")).markdown


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.sampled_from(list(SOURCES)),
    st.lists(st.sampled_from([line for source, _ in SOURCES.values() for line in source.split("\n")])),
)
def test_no_line_is_lost_from_any_jumble_of_code(name, lines):
    source = "\n".join(["start", *lines])
    markdown = read(name, source).markdown
    if markdown.startswith("#"):
        assert_no_line_is_lost(source, markdown)
    else:
        assert source.strip() in markdown
